// Package xmlcodec reads and writes XML records as Spark's from_xml and to_xml do. An element is a struct, whose
// fields are its attributes, its child elements and its own text. A repeated element is an array. The package also evaluates XPath.
package xmlcodec

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/textcodec"
)

// Options say how elements map to fields.
type Options struct {
	textcodec.Formats
	// AttributePrefix begins the field of an attribute. ValueTag is the field of an element's own text.
	AttributePrefix, ValueTag string
	// RowTag and Indent are for writing. An empty Indent keeps a record on one line.
	RowTag, Indent string
}

// ReadOptions reads Spark's options for XML. The zone is the session's.
func ReadOptions(given textcodec.GivenOptions, zone *temporal.Zone) Options {
	options := Options{
		Formats:         textcodec.ReadFormats(given, zone),
		AttributePrefix: given.Text("attributePrefix", "_"),
		ValueTag:        given.Text("valueTag", "_VALUE"),
		RowTag:          given.Text("rowTag", "ROW"),
		Indent:          given.Text("indent", "    "),
	}
	if options.AttributePrefix == "" {
		given.Reject("attributePrefix", "", "at least one character")
	}
	return options
}

// A node is an element, an attribute or a piece of an element's text.
type node struct {
	name string // of its field
	// text is the value without the blanks around it. For an element with elements in it, that is its XML.
	text     string
	children []*node
	// isComplex marks an element that has attributes or elements.
	isComplex bool
	row       int
}

const maxDepth = 1000

var errTooDeep = fmt.Errorf("it nests more than %d elements", maxDepth)

func tokenize(text string) *xml.Decoder {
	tokens := xml.NewDecoder(strings.NewReader(text))
	// It is already text, whatever encoding its declaration names.
	tokens.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	return tokens
}

// parse returns the first element of a record.
func (o *Options) parse(record string, row int) (*node, error) {
	p := parser{Options: o, tokens: tokenize(record), record: record, row: row}
	for {
		token, err := p.tokens.RawToken()
		if errors.Is(err, io.EOF) {
			return nil, errors.New("it has no element")
		} else if err != nil {
			return nil, err
		}
		if start, ok := token.(xml.StartElement); ok {
			return p.element(start, 1)
		}
	}
}

type parser struct {
	*Options
	tokens *xml.Decoder
	record string
	row    int
}

// spelled returns a name with its prefix. Namespaces are not resolved.
func spelled(name xml.Name) string {
	if name.Space == "" {
		return name.Local
	}
	return name.Space + ":" + name.Local
}

// element reads what follows a start tag.
func (p *parser) element(start xml.StartElement, depth int) (*node, error) {
	if depth > maxDepth {
		return nil, errTooDeep
	}
	n := &node{name: spelled(start.Name), row: p.row, isComplex: len(start.Attr) > 0}
	for _, attribute := range start.Attr {
		p.addText(n, p.AttributePrefix+spelled(attribute.Name), attribute.Value)
	}
	from, hasElements := p.tokens.InputOffset(), false
	var text strings.Builder // since the last tag
	for {
		to := p.tokens.InputOffset()
		token, err := p.tokens.RawToken()
		if err != nil {
			return nil, fmt.Errorf("in <%s>: %w", n.name, err)
		}
		switch token := token.(type) {
		case xml.CharData:
			text.Write(token)
		case xml.StartElement:
			p.endText(n, &text)
			child, err := p.element(token, depth+1)
			if err != nil {
				return nil, err
			}
			n.children = append(n.children, child)
			n.isComplex, hasElements = true, true
		case xml.EndElement:
			if token.Name != start.Name {
				return nil, fmt.Errorf("<%s> is closed by </%s>", n.name, spelled(token.Name))
			}
			n.text = p.endText(n, &text)
			if hasElements {
				n.text = strings.TrimSpace(p.record[from:to])
			}
			return n, nil
		}
	}
}

// endText gives an element the text that has gathered, unless that is blank, and returns it.
func (p *parser) endText(n *node, gathered *strings.Builder) string {
	text := strings.TrimSpace(gathered.String())
	gathered.Reset()
	if text != "" {
		p.addText(n, p.ValueTag, text)
	}
	return text
}

func (p *parser) addText(n *node, name, text string) {
	n.children = append(n.children, &node{name: name, text: strings.TrimSpace(text), row: p.row})
}
