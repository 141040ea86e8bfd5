// Package secret keeps passwords and keys out of what is shown, logged or saved.
//
// A secret is known by the name that it stands under, as in Spark, or by its place in a URL.
package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/glintdf/glint/internal/lex"
)

// Redacted takes the place of a secret.
const Redacted = "*********(redacted)"

const names = `secret|passw(?:or)?d|token|credential|(?:access|account|api|private|encryption)[._-]?key`

func compile(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?is)` + pattern) })
}

var (
	secretName = compile(names)
	// The group of each of these is a secret. That of a SET is unquoted and may have semicolons, so it runs to the end.
	inSet         = compile(`\bSET\s+[^\s=;]*(?:` + names + `)[^\s=;]*(?:\s*=\s*|\s+)([^\s=;].*)`)
	inUserInfo    = compile("://[^\\s/:@'\"`]*:([^\\s@'\"`]+)@")
	inURLArgument = compile("[?&;](?:[\\w.-]*(?:" + names + "|signature)[\\w.-]*|sig)=([^\\s&;'\"`]+)")
)

// IsKey reports whether the value of a setting, an option or a property with this key is secret.
func IsKey(key string) bool { return secretName().MatchString(key) }

// Value returns a key's value as it may be shown.
func Value(key, value string) string {
	if IsKey(key) {
		return Redacted
	}
	return Redact(value)
}

// Redact returns SQL, or any other text, without its secrets.
func Redact(text string) string {
	found := find(text)
	if found == nil {
		return text
	}
	var shown strings.Builder
	end := 0
	for _, s := range found {
		if s.start >= end {
			shown.WriteString(text[end:s.start])
			shown.WriteString(Redacted)
		}
		end = max(end, s.end)
	}
	return shown.String() + text[end:]
}

// RedactQuote is Redact for a text that may quote a statement out of context, such as its
// error or a line of its plan. If the statement has secrets, only the first line is kept.
func RedactQuote(statement, text string) string {
	const shortest = 4 // Anything shorter would match parts of ordinary words.
	found := find(statement)
	for _, s := range found {
		if value := strings.Trim(statement[s.start:s.end], "'\"`; \t\r\n"); len(value) >= shortest {
			text = strings.ReplaceAll(text, value, Redacted)
		}
	}
	if found != nil {
		text, _, _ = strings.Cut(text, "\n") // The rest may be an excerpt that has cut a secret in two.
	}
	return Redact(text)
}

type span struct{ start, end int }

// find returns where the secrets are, in order of their starts.
func find(text string) []span {
	if !mayHold(text) {
		return nil
	}
	found := findOptions(text)
	for _, pattern := range []*regexp.Regexp{inSet(), inUserInfo(), inURLArgument()} {
		for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
			found = append(found, span{match[2], match[3]})
		}
	}
	slices.SortFunc(found, func(a, b span) int { return a.start - b.start })
	return found
}

// mayHold is a quick test that spares most statements the patterns.
func mayHold(text string) bool {
	if text == "" {
		return false
	}
	lower := strings.ToLower(text)
	has := func(part string) bool { return strings.Contains(lower, part) }
	return slices.ContainsFunc([]string{"secret", "passw", "token", "credential", "://", "sig="}, has) ||
		has("key") && slices.ContainsFunc([]string{"access", "account", "api", "private", "encryption"}, has)
}

// findOptions finds the strings in `key 'value'` and `key = 'value'`, where the key may be quoted or have dots.
func findOptions(text string) (found []span) {
	var key span
	for token := range lex.Tokens(text) {
		this := span{token.Offset, token.Offset + len(token.Text)}
		isQuoted := token.Kind == lex.String || token.Text[0] == '\'' || token.Text[0] == '"' // or never closed
		switch {
		case isQuoted && IsKey(text[key.start:key.end]):
			found = append(found, this)
			key = span{}
		case token.Key == "=":
		case token.Kind == lex.Symbol && token.Key != "." && token.Key != "-":
			key = span{}
		case key.end == this.start:
			key.end = this.end
		default:
			key = this
		}
	}
	return found
}
