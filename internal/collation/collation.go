// Package collation holds the rules by which strings compare, other than by their bytes.
//
// Operators know nothing of them. While a query is analyzed, each comparison, key and sort of such strings
// is rewritten to use their keys, which are bytes that compare as the strings should.
package collation

import (
	"slices"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/sqlerr"
)

// The names that are not those of languages.
const (
	Binary    = "UTF8_BINARY"
	lowercase = "UTF8_LCASE"
	root      = "UNICODE"
	// Indeterminate is the collation of a string made of two columns with different ones. It cannot be compared.
	Indeterminate = "null"
)

// A Collation is a way to compare strings.
type Collation struct {
	// IsLinguistic says that strings sort as in a dictionary of the language, and not by code points.
	IsLinguistic                           bool
	IgnoresCase, IgnoresAccents, TrimsEnds bool

	base     string // the name without its modifiers
	language language.Tag
}

// Parse reads a name such as UTF8_LCASE, UNICODE_CI or de_AUT_CI_AI_RTRIM, in any case.
func Parse(name string) (Collation, error) {
	var c Collation
	words := strings.Split(strings.ToUpper(name), "_")
	modifiers := map[string]bool{}
	for len(words) > 1 && !modifiers[words[len(words)-1]] && slices.Contains([]string{"CI", "CS", "AI", "AS", "RTRIM"}, words[len(words)-1]) {
		modifiers[words[len(words)-1]], words = true, words[:len(words)-1]
	}
	c.IgnoresCase, c.IgnoresAccents, c.TrimsEnds = modifiers["CI"], modifiers["AI"], modifiers["RTRIM"]
	valid := (!modifiers["CI"] || !modifiers["CS"]) && (!modifiers["AI"] || !modifiers["AS"])
	switch c.base = strings.Join(words, "_"); c.base {
	case Binary, lowercase:
		valid = len(modifiers) == columnar.Bit(c.TrimsEnds)
		c.IgnoresCase = c.base == lowercase
	case root:
		c.IsLinguistic = true
	default:
		c.IsLinguistic = true
		valid = valid && c.setLanguage(words)
	}
	if !valid {
		return c, sqlerr.New("COLLATION_INVALID_NAME", "%s is not a collation. Try UTF8_LCASE, UNICODE_CI, or a language such as de_CI_AI.", name)
	}
	return c, nil
}

// setLanguage takes a language, and optionally its script and a country of three letters.
func (c *Collation) setLanguage(words []string) bool {
	const scriptLetters, countryLetters = 4, 3
	base, err := language.ParseBase(words[0])
	isSupported := func(tag language.Tag) bool {
		supported, _, _ := tag.Raw()
		return supported == base
	}
	if err != nil || base.String() != strings.ToLower(words[0]) || !slices.ContainsFunc(collate.Supported(), isSupported) {
		return false
	}
	c.base, c.language, words = base.String(), language.Make(base.String()), words[1:]
	if len(words) > 0 && len(words[0]) == scriptLetters {
		script, err := language.ParseScript(words[0])
		if err != nil {
			return false
		}
		c.base, c.language, words = c.base+"_"+script.String(), language.Make(c.language.String()+"-"+script.String()), words[1:]
	}
	if len(words) > 0 && len(words[0]) == countryLetters {
		country, err := language.ParseRegion(words[0])
		if err != nil {
			return false
		}
		c.base, c.language, words = c.base+"_"+words[0], language.Make(c.language.String()+"-"+country.String()), words[1:]
	}
	return len(words) == 0
}

// String returns the name in its usual spelling.
func (c Collation) String() string {
	name := c.base
	if c.IsLinguistic && c.IgnoresCase {
		name += "_CI"
	}
	if c.IgnoresAccents {
		name += "_AI"
	}
	if c.TrimsEnds {
		name += "_RTRIM"
	}
	return name
}

// Type returns the type of strings that have the collation.
func (c Collation) Type() *columnar.Type {
	if c.String() == Binary {
		return columnar.String
	}
	return columnar.CollatedString(c.String())
}

// NameOf returns the name of a string type's collation.
func NameOf(t *columnar.Type) string {
	if t.Collation == "" {
		return Binary
	}
	return t.Collation
}

// Of returns the collation of a string type. It fails for the indeterminate one.
func Of(t *columnar.Type) (Collation, error) {
	if t.Collation == Indeterminate {
		return Collation{}, sqlerr.New("INDETERMINATE_COLLATION_IN_EXPRESSION", "The strings have different collations, so they cannot be compared. Choose one with COLLATE.")
	}
	return Parse(NameOf(t))
}

// MapStrings returns t with what f gives for each string type in it.
func MapStrings(t *columnar.Type, f func(*columnar.Type) *columnar.Type) *columnar.Type {
	if t.Kind == columnar.KindString {
		return f(t)
	}
	children := slices.Clone(t.Children())
	for i := range children {
		children[i].Type = MapStrings(children[i].Type, f)
	}
	return t.WithChildren(children)
}

// Replace returns t with another string type in place of each of its own.
func Replace(t, with *columnar.Type) *columnar.Type {
	return MapStrings(t, func(*columnar.Type) *columnar.Type { return with })
}
