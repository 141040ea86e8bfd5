package difftest

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
)

//go:embed grammar.txt
var grammarText string

var language = parseGrammar(grammarText)

// A grammar is the content of grammar.txt.
type grammar struct {
	// members lists the classes that a class consists of, some repeatedly to make them more frequent.
	members   map[class][]class
	constants map[class][]string
	rules     []*rule
	byResult  map[[3]string][]*rule
}

// A rule is one way to compute a value. Its call is a tree whose columns are holes, each named after its class.
type rule struct {
	// kind is scalar, aggregate, window or volatile.
	kind   string
	result class
	call   *node
	// each is the class that the variable T ranges over, if the rule has one.
	each class
	// The flags, which grammar.txt describes.
	weight                                 int
	fails, alone, ordered, framed, departs bool
}

func (r *rule) needsKey() bool {
	return r.call.contains(func(n *node) bool { return n.text == "unique" })
}

var token = regexp.MustCompile("'(?:[^'\\\\]|\\\\.)*'|`[^`]*`|[(),;]|[^\\s(),;]+")

func parseGrammar(text string) *grammar {
	g := &grammar{members: map[class][]class{}, constants: map[class][]string{}, byResult: map[[3]string][]*rule{}}
	for entry := range strings.SplitSeq(strings.ReplaceAll(text, "\n  ", " "), "\n") {
		heading, body, _ := strings.Cut(entry, ": ")
		if entry == "" || entry[0] == '#' {
			continue
		}
		words, tokens := strings.Fields(heading), token.FindAllString(body, -1)
		switch kind, name := words[0], words[1]; kind {
		case "class":
			for _, member := range tokens {
				g.members[name] = append(g.members[name], g.expand(member)...)
			}
		case "constant":
			for _, text := range tokens {
				g.constants[name] = append(g.constants[name], strings.Trim(text, "`"))
			}
		default:
			for len(tokens) > 0 {
				g.rules = append(g.rules, newRule(kind, name, words[2:], parseCall(&tokens)))
			}
		}
	}
	return g
}

func newRule(kind string, result class, flags []string, call *node) *rule {
	has := func(flag string) bool { return slices.Contains(flags, flag) }
	r := &rule{
		kind: kind, result: result, call: call, weight: 1,
		fails: has("fails"), alone: has("alone"), ordered: has("ordered"), framed: has("framed"), departs: has("departs"),
	}
	if has("often") {
		r.weight = 6
	}
	for _, flag := range flags {
		if each, ok := strings.CutPrefix(flag, "T="); ok {
			r.each = each
		}
	}
	return r
}

// parseCall consumes an expression and the separator after it.
func parseCall(tokens *[]string) *node {
	accept := func(token string) bool {
		found := len(*tokens) > 0 && (*tokens)[0] == token
		if found {
			*tokens = (*tokens)[1:]
		}
		return found
	}
	word := (*tokens)[0]
	accept(word)
	n := literal(strings.Trim(word, "`"), "")
	if accept("(") {
		for n = call(word, ""); !accept(")"); {
			n.args = append(n.args, parseCall(tokens))
		}
	} else if word == "T" || 'a' <= word[0] && word[0] <= 'z' {
		n = column(word, word)
	}
	_ = accept(",") || accept(";")
	return n
}

// expand returns the classes without members that a class consists of.
func (g *grammar) expand(c class) []class {
	if members, ok := g.members[c]; ok {
		return members
	}
	return []class{c}
}

// fits reports whether every value of one class belongs to another.
func (g *grammar) fits(have, want class) bool {
	wanted := g.expand(want)
	return have == want || !slices.ContainsFunc(g.expand(have), func(c class) bool { return !slices.Contains(wanted, c) })
}

// sortable reports whether the values of a class have an order that all engines agree on.
func sortable(c class) bool { return language.fits(c, "sortable") }

// giving returns the rules of a kind whose results are of a class, each as often as its weight. T would be the class t.
func (g *grammar) giving(kind string, c, t class) []*rule {
	key := [...]string{kind, c, t}
	if _, known := g.byResult[key]; !known {
		var rules []*rule
		for _, r := range g.rules {
			if r.kind == kind && (r.result == "T" && g.fits(t, r.each) || g.fits(r.result, c)) {
				rules = append(rules, slices.Repeat([]*rule{r}, r.weight)...)
			}
		}
		g.byResult[key] = rules
	}
	return g.byResult[key]
}
