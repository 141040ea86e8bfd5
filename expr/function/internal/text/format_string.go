package text

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/texts"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/sqlerr"
)

var formatString = &function.Func{
	Name:    "format_string",
	Aliases: []string{"printf"},
	Params:  []function.Param{function.String("format"), function.Any("value").Optional().Variadic()},
	Doc:     "The values in a format of Java's Formatter, with the conversions s, b, c, d, o, x, e, f, g, n and %.",
	Example: function.Example{SQL: "format_string('%s: %05.1f', 'pi', 3.14159D)", Want: "pi: 003.1"},
	Bind: func(s *function.Site) expr.Expr {
		zone := temporal.ZoneOf(s.Zone)
		run := func(c *kernel.Call) *columnar.Vector { return formatRows(c, zone) }
		return s.Apply(columnar.String, &kernel.Scalar{Nulls: kernel.SeeNulls, Run: run}, s.Args...)
	},
}

func formatRows(c *kernel.Call, zone *temporal.Zone) *columnar.Vector {
	w, values, p := texts.NewWriter(c, 32*c.Len), c.Args[1:], &printer{zone: zone}
	var directives []directive
	var format string
	for i := 0; i < c.Len && c.Err == nil; i++ {
		if c.Args[0].IsNull(i) {
			c.SetNull(i)
			continue
		}
		if text := c.Args[0].Text(i); text != format {
			var err error
			if directives, err = parseFormat(text, values); err != nil {
				c.Fail(i, sqlerr.New(sqlerr.InvalidParameter, "The format %q is invalid: %w.", text, err))
			}
			format = text
		}
		for d := 0; d < len(directives) && !w.Full(); d++ {
			w.Bytes = p.append(w.Bytes, &directives[d], i)
		}
		w.End(i)
	}
	return w.Vector()
}

// A directive is one conversion, or with a verb of 0 plain text.
type directive struct {
	text             string
	verb             byte // in lower case
	capitals         bool
	flags            string
	width, precision int // -1 if not given
	value            *columnar.Vector
}

func (d *directive) has(flag byte) bool {
	return d.flags != "" && strings.IndexByte(d.flags, flag) >= 0
}

func parseFormat(format string, values []*columnar.Vector) ([]directive, error) {
	var directives []directive
	next, previous := 0, -1
	for format != "" {
		text, rest, found := strings.Cut(format, "%")
		if directives = append(directives, directive{text: text}); !found {
			break
		}
		d, index, rest, err := parseDirective(rest)
		if format = rest; err != nil {
			return nil, err
		}
		if d.verb != 0 {
			switch {
			case d.has('<'):
				index = previous
			case index < 0:
				index, next = next, next+1
			}
			if previous = index; index < 0 || index >= len(values) {
				return nil, errors.New("it needs more values")
			}
			if d.value = values[index]; !converts(d.verb, d.value.Type) {
				return nil, fmt.Errorf("%%%c cannot format a value of type %s", d.verb, d.value.Type)
			}
		}
		directives = append(directives, d)
	}
	return directives, nil
}

// parseDirective parses [index$][flags][width][.precision]verb. The index is -1
// if there is none.
func parseDirective(s string) (d directive, index int, rest string, err error) {
	const widest = 1 << 20
	number := func() int {
		digits := s[:len(s)-len(strings.TrimLeft(s, "0123456789"))]
		if s = s[len(digits):]; digits == "" {
			return -1
		}
		n, tooLarge := strconv.Atoi(digits)
		if tooLarge != nil || n > widest {
			err = fmt.Errorf("%s is above the limit of %d", digits, widest)
		}
		return n
	}
	whole := s
	if index = number(); !strings.HasPrefix(s, "$") {
		index, s = -1, whole
	} else if index, s = index-1, s[1:]; index < 0 {
		err = errors.New("values are numbered from 1")
	}
	d.flags = s[:len(s)-len(strings.TrimLeft(s, "-#+ 0,(<"))]
	s = s[len(d.flags):]
	if d.width, d.precision = number(), -1; strings.HasPrefix(s, ".") {
		s = s[1:]
		d.precision = number()
	}
	switch {
	case s == "":
		return d, 0, "", errors.New("it ends within a conversion")
	case s[0] == '%':
		d.text = "%"
	case s[0] == 'n':
		d.text = "\n"
	case strings.IndexByte("sbcdoxefgSBCXEG", s[0]) >= 0:
		d.verb, d.capitals = s[0]|0x20, s[0] < 'a'
		err = cmp.Or(err, d.check())
	default:
		err = fmt.Errorf("the conversion %%%c is not supported", s[0])
	}
	return d, index, s[1:], err
}

// verbFlags lists the flags that each conversion takes.
var verbFlags = map[byte]string{'s': "<-", 'b': "<-", 'c': "<-", 'd': "<-+ 0,(", 'o': "<-#0", 'x': "<-#0", 'e': "<-#+ 0(", 'f': "<-#+ 0,(", 'g': "<-+ 0,("}

// check refuses the flags and sizes that Java does.
func (d *directive) check() error {
	switch stray := strings.Trim(d.flags, verbFlags[d.verb]); {
	case stray != "":
		return fmt.Errorf("%%%c cannot have the flag %q", d.verb, stray[0])
	case d.has('-') && d.has('0'), d.has('+') && d.has(' '):
		return fmt.Errorf("the flags %q contradict each other", d.flags)
	case d.width < 0 && (d.has('-') || d.has('0')):
		return fmt.Errorf("the flags %q need a width", d.flags)
	case d.precision >= 0 && strings.IndexByte("cdox", d.verb) >= 0:
		return fmt.Errorf("%%%c cannot have a precision", d.verb)
	}
	return nil
}

func converts(verb byte, t *columnar.Type) bool {
	switch verb {
	case 'c', 'd', 'o', 'x':
		return t.IsInteger() || t.Kind == columnar.KindVoid
	case 'e', 'f', 'g':
		return t.IsFloating() || t.Kind == columnar.KindDecimal || t.Kind == columnar.KindVoid
	default:
		return true
	}
}
