package textcodec

import (
	"github.com/glintdf/glint/columnar/temporal"
)

// Formats say how dates and times are spelled. A nil pattern means ISO 8601.
type Formats struct {
	Zone                                *temporal.Zone
	Date, Timestamp, TimestampNTZ, Time *temporal.Pattern
}

// ReadFormats reads Spark's options for dates and times. The zone is the session's.
func ReadFormats(s GivenOptions, zone *temporal.Zone) Formats {
	if name, ok := s.Lookup("timeZone"); ok {
		if named, ok := temporal.LoadZone(name); ok {
			zone = named
		} else {
			s.Reject("timeZone", name, "a region such as Europe/Oslo or an offset such as +01:00")
		}
	}
	pattern := func(name string) *temporal.Pattern {
		text, ok := s.Lookup(name)
		if !ok {
			return nil
		}
		p, err := temporal.CompilePattern(text)
		if err != nil {
			s.Reject(name, text, "a datetime pattern such as yyyy-MM-dd HH:mm:ss")
		}
		return p
	}
	s.OneOf("locale", "", "en-US", "en_US", "en")
	return Formats{zone, pattern("dateFormat"), pattern("timestampFormat"), pattern("timestampNTZFormat"), pattern("timeFormat")}
}
