package catalog

import (
	"errors"
	"testing"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sqlerr"
)

func TestPinnedViewOutlivesItsName(t *testing.T) {
	c, original := New(nil), &View{Name: "V", Plan: logical.OneRow()}
	if err := c.CreateView(original, false); err != nil {
		t.Fatal(err)
	}
	exists := &expr.Subquery{Kind: expr.ExistsSubquery, Plan: &logical.Relation{Name: []string{"v"}}}
	successor := c.Pin("v", &logical.Filter{Condition: exists, Input: logical.OneRow()})
	if err := c.CreateView(successor, false); !errors.Is(err, sqlerr.TempViewAlreadyExists) {
		t.Errorf("a taken name gave %v", err)
	}
	if err := c.CreateView(successor, true); err != nil {
		t.Fatal(err)
	}
	if c.View("V", nil) != successor || c.View("V", successor) != original {
		t.Error("queries must see the new view, and that the old one")
	}
}
