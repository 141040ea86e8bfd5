package io

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/glintdf/glint/sqlerr"
)

// Options are the settings of one read or write, whose names match in any case.
// Each layer asks for those that it knows; Err then reports a bad value, or an
// option that nobody asked for.
type Options struct {
	given map[string]string
	known []string
	err   error
}

// NewOptions returns options with the given values.
func NewOptions(values map[string]string) *Options { return &Options{given: values} }

// Lookup returns an option's value, and whether it was given.
func (o *Options) Lookup(name string) (string, bool) {
	o.known = append(o.known, name)
	for _, key := range slices.Sorted(maps.Keys(o.given)) {
		if strings.EqualFold(key, name) {
			return o.given[key], true
		}
	}
	return "", false
}

// Text returns an option's value, or fallback.
func (o *Options) Text(name, fallback string) string {
	if value, ok := o.Lookup(name); ok {
		return value
	}
	return fallback
}

// Bool returns an option that is true or false.
func (o *Options) Bool(name string, fallback bool) bool {
	return o.OneOf(name, strconv.FormatBool(fallback), "true", "false") == "true"
}

// Int returns an option that is a whole number from least to most.
func (o *Options) Int(name string, fallback, least, most int) int {
	value, ok := o.Lookup(name)
	if !ok {
		return fallback
	}
	n, err := strconv.Atoi(value)
	if err != nil || n < least || n > most {
		o.Reject(name, value, "a whole number from "+strconv.Itoa(least)+" to "+strconv.Itoa(most))
		return fallback
	}
	return n
}

// OneOf returns the choice that an option names, in any case.
func (o *Options) OneOf(name, fallback string, choices ...string) string {
	value, ok := o.Lookup(name)
	if !ok {
		return fallback
	}
	if i := slices.IndexFunc(choices, func(c string) bool { return strings.EqualFold(c, value) }); i >= 0 {
		return choices[i]
	}
	o.Reject(name, value, strings.Join(choices, " or "))
	return fallback
}

// Reject records that an option's value is not what it must be.
func (o *Options) Reject(name, value, mustBe string) {
	if o.err == nil {
		o.err = sqlerr.New(sqlerr.InvalidOptions, "The option `%s` is %q, but must be %s.", name, value, mustBe)
	}
}

// Asked reports whether some layer has asked for an option.
func (o *Options) Asked(key string) bool {
	return slices.ContainsFunc(o.known, func(name string) bool { return strings.EqualFold(key, name) })
}

// Invalid returns the first bad value.
func (o *Options) Invalid() error { return o.err }

// Err returns the first bad value or unknown option.
func (o *Options) Err() error {
	if o.err != nil {
		return o.err
	}
	for _, key := range slices.Sorted(maps.Keys(o.given)) {
		if !o.Asked(key) {
			return sqlerr.New(sqlerr.InvalidOptions, "There is no option `%s`.%s", key, sqlerr.Suggest(key, o.known))
		}
	}
	return nil
}
