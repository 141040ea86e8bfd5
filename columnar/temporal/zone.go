package temporal

import (
	"math"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // Windows and minimal containers have no zone files
)

// Zone is a time zone. It is immutable and safe to share.
type Zone struct {
	name  string
	fixed int64          // the offset in microseconds, when rules is nil
	rules *time.Location // consulted only outside the table
	spans []span
	index []uint16 // for each bucket of the table, its first span
}

// span is a stretch of time with one offset. Both fields are in microseconds.
type span struct{ end, offset int64 }

// Offsets are tabulated from 1900 to 2100, in buckets of about 100 days.
const (
	tableStart  = -25567 * MicrosPerDay
	tableEnd    = 47482 * MicrosPerDay
	bucketShift = 43
)

// UTC is the default zone.
var UTC = &Zone{name: "UTC"}

var regions = struct {
	sync.RWMutex
	byName map[string]*Zone
}{byName: map[string]*Zone{"UTC": UTC}}

// shortIDs are the abbreviations that Java accepts as zones.
var shortIDs = map[string]string{
	"ACT": "Australia/Darwin", "AET": "Australia/Sydney", "AGT": "America/Argentina/Buenos_Aires", "ART": "Africa/Cairo",
	"AST": "America/Anchorage", "BET": "America/Sao_Paulo", "BST": "Asia/Dhaka", "CAT": "Africa/Harare",
	"CNT": "America/St_Johns", "CST": "America/Chicago", "CTT": "Asia/Shanghai", "EAT": "Africa/Addis_Ababa",
	"ECT": "Europe/Paris", "IET": "America/Indiana/Indianapolis", "IST": "Asia/Kolkata", "JST": "Asia/Tokyo", //nolint:misspell // a zone
	"MIT": "Pacific/Apia", "NET": "Asia/Yerevan", "NST": "Pacific/Auckland", "PLT": "Asia/Karachi",
	"PNT": "America/Phoenix", "PRT": "America/Puerto_Rico", "PST": "America/Los_Angeles", "SST": "Pacific/Guadalcanal",
	"VST": "Asia/Ho_Chi_Minh", "EST": "Etc/GMT+5", "MST": "Etc/GMT+7", "HST": "Etc/GMT+10",
}

// LoadZone finds a zone by region (Europe/Oslo), abbreviation (PST) or offset (Z, +8, -03:30, GMT+2).
func LoadZone(name string) (*Zone, bool) {
	if offset, ok := parseOffsetID([]byte(name)); ok {
		return &Zone{name: name, fixed: offset}, true
	}
	return loadRegion([]byte(name))
}

// ZoneOf returns the zone that a location of package time names. A location with no such name keeps its offset at the epoch.
func ZoneOf(location *time.Location) *Zone {
	if zone, ok := LoadZone(location.String()); ok {
		return zone
	}
	_, seconds := time.Unix(0, 0).In(location).Zone()
	return &Zone{name: location.String(), fixed: int64(seconds) * MicrosPerSecond}
}

func loadRegion(name []byte) (*Zone, bool) {
	regions.RLock()
	zone, ok := regions.byName[string(name)]
	regions.RUnlock()
	if ok || len(name) == 0 || name[0] < 'A' || name[0] > 'Z' {
		return zone, ok
	}
	id := string(name)
	region, isShort := shortIDs[id]
	if !isShort {
		region = id
	}
	if region == "Local" || strings.Contains(region, "//") || strings.ContainsAny(region, ".\\ ") {
		return nil, false
	}
	rules, err := time.LoadLocation(region)
	if err != nil {
		return nil, false
	}
	zone = tabulate(id, rules)
	regions.Lock()
	defer regions.Unlock()
	regions.byName[id] = zone
	return zone, true
}

func tabulate(name string, rules *time.Location) *Zone {
	z := &Zone{name: name, rules: rules}
	for at := int64(tableStart); at < tableEnd; {
		t := time.UnixMicro(at).In(rules)
		_, seconds := t.Zone()
		if _, end := t.ZoneBounds(); end.IsZero() {
			at = math.MaxInt64
		} else if end.After(t) {
			at = end.UnixMicro()
		} else { // ZoneBounds ends a leap year one day early
			at += MicrosPerDay
		}
		z.spans = append(z.spans, span{end: at, offset: int64(seconds) * MicrosPerSecond})
	}
	var first uint16
	for at := int64(tableStart); at < tableEnd; at += 1 << bucketShift {
		for z.spans[first].end <= at {
			first++
		}
		z.index = append(z.index, first)
	}
	return z
}

// String returns the name under which the zone was loaded.
func (z *Zone) String() string { return z.name }

// Location returns the zone for package time.
func (z *Zone) Location() *time.Location {
	switch {
	case z.rules != nil:
		return z.rules
	case z == UTC:
		return time.UTC
	}
	return time.FixedZone(z.name, int(z.fixed/MicrosPerSecond))
}

// IsFixed reports whether the zone has one offset at all times.
func (z *Zone) IsFixed() bool { return z.rules == nil }

// Offset returns the microseconds by which the zone's clocks are ahead of UTC at an instant.
func (z *Zone) Offset(instant int64) int64 {
	if z.rules == nil {
		return z.fixed
	}
	return z.regionOffset(instant)
}

func (z *Zone) regionOffset(instant int64) int64 {
	if instant < tableStart || instant >= tableEnd {
		_, seconds := time.UnixMicro(instant).In(z.rules).Zone()
		return int64(seconds) * MicrosPerSecond
	}
	i := z.index[(instant-tableStart)>>bucketShift]
	for z.spans[i].end <= instant {
		i++
	}
	return z.spans[i].offset
}

// Local returns the local time at an instant. It does not wrap at the ends of the range, which some files use for "never".
func (z *Zone) Local(instant int64) int64 {
	if z == UTC {
		return instant
	}
	return z.shifted(instant)
}

func (z *Zone) shifted(instant int64) int64 {
	offset := z.Offset(instant)
	if local := instant + offset; (instant^local)&(offset^local) >= 0 {
		return local
	}
	return instant
}

// Instant returns the instant of a local time. A time that the clocks skip or repeat takes the offset from before the change.
func (z *Zone) Instant(local int64) int64 {
	if z.rules == nil {
		return local - z.fixed
	}
	return z.regionInstant(local)
}

func (z *Zone) regionInstant(local int64) int64 {
	before, after := z.regionOffset(local-MicrosPerDay), z.regionOffset(local+MicrosPerDay)
	if before != after && z.regionOffset(local-before) != before && z.regionOffset(local-after) == after {
		return local - after
	}
	return local - before
}

// InstantAtOffset is Instant, except that a repeated time keeps the given offset if it can.
func (z *Zone) InstantAtOffset(local, offset int64) int64 {
	if z.Offset(local-offset) == offset {
		return local - offset
	}
	return z.Instant(local)
}

// AddMonths moves an instant along the zone's calendar, keeping its time of day, and reports whether the result is in range.
func (z *Zone) AddMonths(instant int64, months int32) (int64, bool) {
	local := z.Local(instant)
	date, dateOK := AddMonths(DateOf(local), months)
	moved, ok := LocalTime(date, TimeOfDay(local))
	return z.InstantAtOffset(moved, local-instant), ok && dateOK
}

// AddDayTime adds an interval's whole days on the zone's calendar and its rest as elapsed time, and reports whether the
// result is in range.
func (z *Zone) AddDayTime(instant, micros int64) (int64, bool) {
	moved := instant + micros
	inRange := (instant^moved)&(micros^moved) >= 0
	if rest := micros % MicrosPerDay; z.rules != nil && rest != micros {
		offset := z.Offset(instant)
		moved = z.InstantAtOffset(moved-rest+offset, offset) + rest
	}
	return moved, inRange
}

// parseOffsetID reads the name of a zone with a fixed offset.
func parseOffsetID(name []byte) (offset int64, ok bool) {
	s := scanner{text: name}
	if s.skip('Z') {
		return 0, s.done()
	}
	_ = s.skipText("UTC") || s.skipText("GMT") || s.skipText("UT")
	if s.done() {
		return 0, string(name) == "UT"
	}
	sign, signed := s.sign()
	hours, digits := s.number(6)
	var minutes, seconds int64
	switch {
	case digits == 6:
		hours, minutes, seconds = hours/10000, hours/100%100, hours%100
	case digits == 4:
		hours, minutes = hours/100, hours%100
	case digits != 1 && digits != 2:
		return 0, false
	case s.skip(':'):
		minutes = s.field(1, 2)
		if s.skip(':') {
			seconds = s.field(2, 2)
		}
	}
	offset, ok = offsetOf(hours, minutes, seconds)
	return sign * offset, ok && signed && s.done()
}

func offsetOf(hours, minutes, seconds int64) (int64, bool) {
	offset, ok := Clock(hours, minutes, seconds)
	return offset, ok && offset <= 18*MicrosPerHour
}

// Clock returns the microseconds since midnight, and whether a clock can show that time.
func Clock(hour, minute, second int64) (int64, bool) {
	return ((hour*60+minute)*60 + second) * MicrosPerSecond, uint64(hour) < 24 && uint64(minute) < 60 && uint64(second) < 60
}
