package config

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/glintdf/glint/sqlerr"
)

//go:embed fixed.txt
var fixedText string

// fixedValues has the values that each key of fixed.txt may be given.
var fixedValues = sync.OnceValue(func() map[string][]string {
	values := map[string][]string{}
	for line := range strings.Lines(fixedText) {
		if words := strings.Fields(line); words[0] != "#" {
			values[words[0]] = words[1:]
		}
	}
	return values
})

// CheckHonoured refuses a value under which Spark would answer in another way than Glint does.
func CheckHonoured(key, value string) error {
	allowed, isFixed := fixedValues()[key]
	isAllowed := slices.ContainsFunc(allowed, func(other string) bool { return strings.EqualFold(other, strings.TrimSpace(value)) })
	if !isFixed || isAllowed {
		return nil
	}
	return sqlerr.New(sqlerr.InvalidSetting, "Glint cannot honour `%s`=%s, which changes Spark's answers. Leave it unset, or set it to %s.",
		key, value, strings.Join(allowed, " or "))
}
