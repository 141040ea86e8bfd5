package frame

import (
	"fmt"
	"maps"
	"reflect"
	"strings"

	"github.com/goccy/go-json"

	"github.com/glintdf/glint/sqlerr"
)

// withOption returns the options with one more, spelled as SQL would spell it.
func withOption(options map[string]string, name string, value any) (map[string]string, error) {
	text, ok := optionText(value)
	if !ok {
		return options, sqlerr.New(sqlerr.InvalidOptions, "The option `%s` cannot be a %T. It is a string, a bool, a number, a rune or a []string.", name, value)
	}
	changed := map[string]string{}
	maps.Copy(changed, options)
	maps.DeleteFunc(changed, func(other, _ string) bool { return strings.EqualFold(other, name) })
	changed[name] = text
	return changed, nil
}

func optionText(value any) (text string, ok bool) {
	switch value := value.(type) {
	case rune:
		return string(value), true
	case []string:
		list, err := json.Marshal(append([]string{}, value...))
		return string(list), err == nil
	case fmt.Stringer:
		return fmt.Sprint(value), true
	}
	v := reflect.ValueOf(value)
	isScalar := v.Kind() == reflect.String || v.Kind() == reflect.Bool || v.CanInt() || v.CanUint() || v.CanFloat()
	return fmt.Sprint(value), isScalar
}
