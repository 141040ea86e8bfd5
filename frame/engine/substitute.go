package engine

import (
	"regexp"
	"strings"
	"sync"

	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/secret"
	"github.com/glintdf/glint/sqlerr"
)

var variable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{[^}\s]+\}`) })

// Substitute replaces ${name} with the setting or variable of that name, if there is one, and ${env:NAME}
// with what environment gives, unless that is nil. It refuses a setting that SET would not show.
func (s *Session) Substitute(text string, environment func(string) (string, bool)) (_ string, err error) {
	settings := s.Settings()
	if !strings.Contains(text, "${") || !config.SubstituteVariables.Get(settings) {
		return text, nil
	}
	return variable().ReplaceAllStringFunc(text, func(use string) string {
		name := use[2 : len(use)-1]
		if name, ok := strings.CutPrefix(name, "env:"); ok && environment != nil {
			if value, ok := environment(name); ok {
				return value
			}
		}
		for _, prefix := range []string{"hivevar:", "hiveconf:", "spark:"} {
			name = strings.TrimPrefix(name, prefix)
		}
		for _, key := range []string{"hivevar:" + name, name} {
			value, ok := settings.Lookup(key)
			if ok && s.isWithheld(key, value) {
				err = sqlerr.New("SECRET_SETTING", "`%s` is secret, so it cannot be put into a statement.", key)
				return use
			}
			if ok {
				return value
			}
		}
		return use
	}), err
}

// isWithheld reports whether a value is secret, and is not in a variable that the session's own user has defined.
func (s *Session) isWithheld(key, value string) bool {
	if secret.Value(key, value) == value {
		return false
	}
	isVariable := strings.HasPrefix(key, "hivevar:") || !strings.Contains(key, ".")
	isServers := s.server != nil && s.initial.IsSet(key)
	return !isVariable || isServers
}
