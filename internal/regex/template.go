package regex

import (
	"errors"
	"fmt"
	"strings"
)

// A Template is a parsed replacement: $1 and ${name} stand for groups, and a
// backslash quotes the next character.
type Template []templatePart

// A templatePart is text, followed by a group unless that is negative.
type templatePart struct {
	text  string
	group int
}

// ParseTemplate parses a replacement for the matches of r.
func (r *Regex) ParseTemplate(text string) (Template, error) {
	var template Template
	for {
		i := strings.IndexAny(text, `\$`)
		if i < 0 {
			return append(template, templatePart{text, -1}), nil
		}
		if i+1 == len(text) {
			return nil, fmt.Errorf("it ends with %c", text[i])
		}
		if text[i] == '\\' {
			template, text = append(template, templatePart{text[:i] + text[i+1:i+2], -1}), text[i+2:]
			continue
		}
		group, rest, err := r.reference(text[i+1:])
		if err != nil {
			return nil, err
		}
		template, text = append(template, templatePart{text[:i], group}), rest
	}
}

// reference parses what follows a dollar sign. It takes as many digits as name a group.
func (r *Regex) reference(text string) (group int, rest string, err error) {
	if name, rest, closed := strings.Cut(text[1:], "}"); text[0] == '{' && closed && r.names[name] > 0 {
		return r.names[name], rest, nil
	}
	n := 0
	for ; n < len(text) && digits.contains(rune(text[n])) && 10*group+int(text[n]-'0') <= r.groups; n++ {
		group = 10*group + int(text[n]-'0')
	}
	if n == 0 {
		return 0, "", errors.New(`a $ names no group of the pattern; write \$ for a dollar sign`)
	}
	return group, text[n:], nil
}

// Expand appends the replacement of the last match.
func (m *Matcher) Expand(dst []byte, template Template) []byte {
	for _, part := range template {
		if dst = append(dst, part.text...); part.group >= 0 {
			from, to := m.Span(part.group)
			dst = append(dst, m.text[from:to]...)
		}
	}
	return dst
}
