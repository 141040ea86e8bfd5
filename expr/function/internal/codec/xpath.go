package codec

import (
	"math"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/internal/xmlcodec"
	"github.com/glintdf/glint/sqlerr"
)

var xpathFuncs = []*function.Func{
	{
		Name: "xpath", Params: xpathParams,
		Doc:     "The texts of the nodes at an XPath 1.0. That of an element is null, so end the path in text() or an attribute.",
		Example: function.Example{SQL: "xpath(" + twoItems + ", 'list/item/text()')", Want: `["2","3.5"]`},
		Bind:    bindXPath(columnar.Array(columnar.String), "string", appendNodes),
	},
	{
		Name: "xpath_string", Params: xpathParams,
		Doc:     "All the text in the first node at an XPath, or the empty string.",
		Example: function.Example{SQL: "xpath_string(" + twoItems + ", '//item[2]')", Want: "3.5"},
		Bind:    bindXPath(columnar.String, "string", converted((*columnar.Builder).AppendText)),
	},
	{
		Name: "xpath_boolean", Params: xpathParams,
		Doc:     "Whether an XPath is true, or finds a node.",
		Example: function.Example{SQL: "xpath_boolean(" + twoItems + ", 'list[item > 3]')", Want: "true"},
		Bind:    bindXPath(columnar.Boolean, "boolean", converted(columnar.Append[bool])),
	},
	xpathNumber("xpath_double", columnar.Double, "NaN", "5.5", columnar.Append[float64], "xpath_number"),
	xpathNumber("xpath_float", columnar.Float, "NaN", "5.5", func(b *columnar.Builder, x float64) { columnar.Append(b, float32(x)) }),
	xpathNumber("xpath_long", columnar.BigInt, "0", "5", func(b *columnar.Builder, x float64) { columnar.Append(b, saturated(x, 64)) }),
	xpathNumber("xpath_int", columnar.Int, "0", "5", func(b *columnar.Builder, x float64) { columnar.Append(b, int32(saturated(x, 32))) }),
	xpathNumber("xpath_short", columnar.SmallInt, "0", "5", func(b *columnar.Builder, x float64) { columnar.Append(b, int16(saturated(x, 32))) }),
}

var xpathParams = []function.Param{function.String("xml"), function.String("path")}

const twoItems = "'<list><item>2</item><item>3.5</item></list>'"

func xpathNumber(name string, t *columnar.Type, notNumber, sum string, add func(*columnar.Builder, float64), aliases ...string) *function.Func {
	return &function.Func{
		Name: name, Aliases: aliases, Params: xpathParams,
		Doc:     "The number at an XPath, of type " + t.String() + "; " + notNumber + " if there is none.",
		Example: function.Example{SQL: name + "(" + twoItems + ", 'sum(list/item)')", Want: sum},
		Bind:    bindXPath(t, "number", converted(add)),
	}
}

// saturated makes a double an integer of so many bits, as Java does.
func saturated(x float64, bits int) int64 {
	greatest := int64(math.MaxInt64) >> (64 - bits)
	switch {
	case math.IsNaN(x):
		return 0
	case x >= float64(greatest):
		return greatest
	case x <= float64(^greatest):
		return ^greatest
	}
	return int64(x)
}

// An xpathResult appends what a path finds in a document, unless it fails.
type xpathResult func(*columnar.Builder, xmlcodec.Path, xmlcodec.Document) error

func converted[T string | float64 | bool](add func(*columnar.Builder, T)) xpathResult {
	return func(out *columnar.Builder, path xmlcodec.Path, document xmlcodec.Document) error {
		value, err := xmlcodec.Evaluate[T](path, document)
		if err == nil {
			add(out, value)
		}
		return err
	}
}

func appendNodes(out *columnar.Builder, path xmlcodec.Path, document xmlcodec.Document) error {
	texts, err := path.Select(document)
	if err != nil {
		return err
	}
	for _, text := range texts {
		if text == nil {
			out.Child(0).AppendNull()
		} else {
			out.Child(0).AppendText(*text)
		}
	}
	out.EndRow()
	return nil
}

func bindXPath(t *columnar.Type, conversion string, result xpathResult) func(*function.Site) expr.Expr {
	return func(s *function.Site) expr.Expr {
		given := s.Constant(s.Args[1])
		if given.IsNull(0) || given.Text(0) == "" {
			return expr.Null(t)
		}
		text := given.Text(0)
		return s.Apply(t, &kernel.Scalar{Nulls: kernel.SkipNulls, New: func() kernel.Func {
			path, err := xmlcodec.CompilePath(text, conversion)
			return (&xpathReader{text, path, err, result}).run
		}}, s.Args...)
	}
}

type xpathReader struct {
	text    string
	path    xmlcodec.Path
	invalid error // is reported only if a row needs the path
	result  xpathResult
}

func (r *xpathReader) run(c *kernel.Call) *columnar.Vector {
	out, texts := columnar.NewBuilder(c.Type), c.Texts(0)
	for row := 0; row < c.Len && c.Err == nil; row++ {
		if texts.At(row) == "" {
			out.AppendNull()
		} else if err := r.read(out, texts.At(row)); err != nil {
			out.AppendNull()
			c.Fail(row, err)
		}
	}
	return out.Vector(c.Arena)
}

func (r *xpathReader) read(out *columnar.Builder, text string) error {
	document, err := xmlcodec.ParseDocument(text)
	if err != nil {
		return sqlerr.New("MALFORMED_RECORD_IN_PARSING", "'%.100s' is not an XML document: %v.", text, err)
	}
	if err = r.invalid; err == nil {
		err = r.result(out, r.path, document)
	}
	if err != nil {
		return sqlerr.New(sqlerr.InvalidParameter, "The XPath '%.100s' cannot be used: %v.", r.text, err)
	}
	return nil
}
