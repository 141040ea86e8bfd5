package url

import (
	"net/netip"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file follows RFC 2396 as java.net.URI does. Go's net/url accepts other
// URLs, and decodes their parts.

type charSet [256]bool

// alphanumericAnd returns the ASCII letters and digits, and more.
func alphanumericAnd(more string) *charSet {
	var set charSet
	for b := range byte(utf8.RuneSelf) {
		set[b] = b|0x20-'a' < 26 || b-'0' < 10 || strings.IndexByte(more, b) >= 0
	}
	return &set
}

const marks = "-_.!~*'()"

var (
	formChars      = alphanumericAnd(".-*_")
	schemeChars    = alphanumericAnd("+-.")
	labelChars     = alphanumericAnd("-")
	userChars      = alphanumericAnd(marks + ";:&=+$,")
	authorityChars = alphanumericAnd(marks + ";:&=+$,@")
	pathChars      = alphanumericAnd(marks + ";:&=+$,@/")
	queryChars     = alphanumericAnd(marks + ";:&=+$,@/?[]")
)

func (set *charSet) spells(s string) bool {
	for i := range len(s) {
		if !set[s[i]] {
			return false
		}
	}
	return s != ""
}

// admits also takes escapes, and visible characters beyond ASCII.
func (set *charSet) admits(s string) bool {
	for i, r := range s {
		switch {
		case r >= utf8.RuneSelf:
			if unicode.IsControl(r) || unicode.Is(unicode.Z, r) {
				return false
			}
		case r == '%':
			if _, ok := escaped(s[i:]); !ok {
				return false
			}
		case !set[r]:
			return false
		}
	}
	return true
}

// A span is a part of a URL, by its bytes. A part may be present but empty.
type span struct {
	from, to int
	present  bool
}

type reference struct {
	text                                     string
	scheme, authority, path, query, fragment span
}

func (u *reference) at(part span) string { return u.text[part.from:part.to] }

// cut ends rest before a separator, and returns what follows that.
func (u *reference) cut(rest *span, separator byte) span {
	i := strings.IndexByte(u.at(*rest), separator)
	if i < 0 {
		return span{}
	}
	after := span{rest.from + i + 1, rest.to, true}
	rest.to = after.from - 1
	return after
}

func parse(s string) (u reference, ok bool) {
	rest := span{0, len(s), true}
	u.text = s
	u.fragment = u.cut(&rest, '#')
	ok = queryChars.admits(u.at(u.fragment))
	if i := strings.IndexAny(u.at(rest), ":/?"); i >= 0 && s[i] == ':' {
		u.scheme, rest.from = span{0, i, true}, i+1
		ok = ok && schemeChars.spells(s[:i]) && unicode.IsLetter(rune(s[0]))
		if opaque := u.at(rest); !strings.HasPrefix(opaque, "/") {
			return u, ok && opaque != "" && queryChars.admits(opaque)
		}
	}
	u.query = u.cut(&rest, '?')
	if strings.HasPrefix(u.at(rest), "//") {
		authority := span{rest.from + 2, rest.to, true}
		u.cut(&authority, '/')
		if rest.from = authority.to; authority.from < authority.to {
			u.authority = authority
		}
		ok = ok && authority.from < len(s)
	}
	u.path = rest
	if !authorityChars.admits(u.at(u.authority)) {
		_, host := u.server()
		ok = ok && host.present
	}
	return u, ok && pathChars.admits(u.at(u.path)) && queryChars.admits(u.at(u.query))
}

// server returns the parts of an authority of the form [user@]host[:port].
func (u *reference) server() (user, host span) {
	user = u.authority
	if host = u.cut(&user, '@'); !host.present {
		user, host = span{}, u.authority
	}
	name, port := u.at(host), ""
	if colon := strings.LastIndexByte(name, ':'); colon >= 0 && !strings.HasSuffix(name, "]") {
		name, port, host.to = name[:colon], name[colon+1:], host.from+colon
	}
	if _, err := strconv.ParseUint("0"+port, 10, 31); err != nil || !isHost(name) || !userChars.admits(u.at(user)) {
		return span{}, span{}
	}
	return user, host
}

func isHost(name string) bool {
	if inner, bracketed := strings.CutPrefix(name, "["); bracketed {
		address, err := netip.ParseAddr(strings.TrimSuffix(inner, "]"))
		return err == nil && address.Is6() && strings.HasSuffix(inner, "]")
	}
	labels, last := 0, ""
	for last = range strings.SplitSeq(strings.TrimSuffix(name, "."), ".") {
		if labels++; !labelChars.spells(last) || last[0] == '-' || last[len(last)-1] == '-' {
			return false
		}
	}
	if labels == 1 || last[0] > '9' {
		return true
	}
	for octet := range strings.SplitSeq(name, ".") {
		if _, err := strconv.ParseUint(octet, 10, 8); err != nil {
			return false
		}
	}
	return labels == 4
}

func (u *reference) part(name string) (part span) {
	switch name {
	case "PROTOCOL":
		part = u.scheme
	case "AUTHORITY":
		part = u.authority
	case "USERINFO":
		part, _ = u.server()
	case "HOST":
		_, part = u.server()
	case "FILE":
		part = span{u.path.from, max(u.path.to, u.query.to), u.path.present}
	case "PATH":
		part = u.path
	case "QUERY":
		part = u.query
	case "REF":
		part = u.fragment
	}
	return part
}

// parameter returns the first value that the query gives a key.
func (u *reference) parameter(key string) span {
	for pair := u.query; pair.present; {
		next := u.cut(&pair, '&')
		if value, found := strings.CutPrefix(u.at(pair), key); found && strings.HasPrefix(value, "=") {
			return span{pair.from + len(key) + 1, pair.to, true}
		}
		pair = next
	}
	return span{}
}
