package xmlcodec

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/antchfx/xpath"
)

// A Document is the nodes of an XML text in their order, from the root on. An element's attributes come right after it.
type Document []documentNode

type documentNode struct {
	kind xpath.NodeType
	name xml.Name
	text string
	// parent and previous are the places of those nodes, or 0. end is the place after the node's last descendant.
	parent, previous, end int
}

// ParseDocument reads a text that has exactly one outermost element. It keeps all blanks inside that.
func ParseDocument(text string) (Document, error) {
	b := documentBuilder{nodes: Document{{kind: xpath.RootNode}}}
	for tokens := tokenize(text); ; {
		token, err := tokens.RawToken()
		if errors.Is(err, io.EOF) {
			return b.finish()
		}
		if err == nil {
			err = b.take(token)
		}
		if err != nil {
			return nil, err
		}
	}
}

type documentBuilder struct {
	nodes Document
	// open is the innermost element that has not ended, and last its latest child or 0.
	open, last, depth int
	hasElement        bool
	text              strings.Builder // since the last node
}

func (b *documentBuilder) take(token xml.Token) error {
	if data, isText := token.(xml.CharData); isText {
		if b.depth > 0 {
			b.text.Write(data)
		} else if strings.TrimSpace(string(data)) != "" {
			return errors.New("it has text outside its element")
		}
		return nil
	}
	if b.text.Len() > 0 {
		b.addChild(documentNode{kind: xpath.TextNode, text: b.text.String()})
		b.text.Reset()
	}
	switch token := token.(type) {
	case xml.Comment:
		b.addChild(documentNode{kind: xpath.CommentNode, text: string(token)})
	case xml.StartElement:
		return b.start(token)
	case xml.EndElement:
		element := &b.nodes[b.open]
		if token.Name != element.name {
			return fmt.Errorf("</%s> does not close the last element", spelled(token.Name))
		}
		element.end = len(b.nodes)
		b.open, b.last = element.parent, b.open
		b.depth--
	}
	return nil
}

func (b *documentBuilder) addChild(n documentNode) {
	n.parent, n.previous, n.end = b.open, b.last, len(b.nodes)+1
	b.last = len(b.nodes)
	b.nodes = append(b.nodes, n)
}

func (b *documentBuilder) start(tag xml.StartElement) error {
	switch {
	case b.depth == 0 && b.hasElement:
		return errors.New("it has more than one outermost element")
	case b.depth == maxDepth:
		return errTooDeep
	}
	b.addChild(documentNode{kind: xpath.ElementNode, name: tag.Name})
	b.open, b.last, b.hasElement = b.last, 0, true
	b.depth++
	// Java lists attributes by name.
	slices.SortFunc(tag.Attr, func(a, b xml.Attr) int { return strings.Compare(spelled(a.Name), spelled(b.Name)) })
	for i, attribute := range tag.Attr {
		if i > 0 && attribute.Name == tag.Attr[i-1].Name {
			return fmt.Errorf("the attribute %s occurs twice", spelled(attribute.Name))
		}
		if attribute.Name.Space != "xmlns" && spelled(attribute.Name) != "xmlns" {
			n := documentNode{kind: xpath.AttributeNode, name: attribute.Name, text: attribute.Value, parent: b.open, end: len(b.nodes) + 1}
			b.nodes = append(b.nodes, n)
		}
	}
	return nil
}

func (b *documentBuilder) finish() (Document, error) {
	if b.depth > 0 || !b.hasElement {
		return nil, errors.New("it has no whole element")
	}
	b.nodes[0].end = len(b.nodes)
	return b.nodes, nil
}

// A cursor is the library's view of a document. It hides prefixes, so that a name matches in any namespace, as in Spark.
type cursor struct {
	nodes Document
	at    int
}

var _ xpath.NodeNavigator = (*cursor)(nil)

func (c *cursor) node() *documentNode       { return &c.nodes[c.at] }
func (c *cursor) NodeType() xpath.NodeType  { return c.node().kind }
func (c *cursor) LocalName() string         { return c.node().name.Local }
func (c *cursor) Prefix() string            { return "" }
func (c *cursor) Identity() uint64          { return uint64(c.at) }
func (c *cursor) Copy() xpath.NodeNavigator { return new(*c) }
func (c *cursor) MoveToRoot()               { c.at = 0 }
func (c *cursor) MoveToParent() bool        { return c.moveIf(c.at > 0, c.node().parent) }
func (c *cursor) MoveToPrevious() bool      { return c.moveIf(c.node().previous > 0, c.node().previous) }

func (c *cursor) moveIf(exists bool, to int) bool {
	if exists {
		c.at = to
	}
	return exists
}

func (c *cursor) isAttribute(at int) bool {
	return at < len(c.nodes) && c.nodes[at].kind == xpath.AttributeNode
}

func (c *cursor) MoveToNextAttribute() bool { return c.moveIf(c.isAttribute(c.at+1), c.at+1) }

func (c *cursor) MoveToChild() bool {
	child := c.at + 1
	for child < c.node().end && c.isAttribute(child) {
		child++
	}
	return c.moveIf(child < c.node().end, child)
}

func (c *cursor) MoveToNext() bool {
	next := c.node().end
	return c.moveIf(!c.isAttribute(c.at) && next < c.nodes[c.node().parent].end, next)
}

func (c *cursor) MoveToFirst() bool {
	return c.node().previous > 0 && c.MoveToParent() && c.MoveToChild()
}

func (c *cursor) MoveTo(other xpath.NodeNavigator) bool { return c.moveIf(true, other.(*cursor).at) }

// Value returns a node's own text, or for an element all the text in it.
func (c *cursor) Value() string {
	var text strings.Builder
	text.WriteString(c.node().text)
	for _, n := range c.nodes[c.at+1 : c.node().end] {
		if n.kind == xpath.TextNode {
			text.WriteString(n.text)
		}
	}
	return text.String()
}
