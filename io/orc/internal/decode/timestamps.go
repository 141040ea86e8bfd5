package decode

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/io/orc/internal/meta"
	"github.com/glintdf/glint/io/orc/internal/rle"
)

var (
	// epoch is the local time from which a file counts seconds.
	epoch = time.Date(2015, 1, 1, 0, 0, 0, 0, time.UTC).UnixMicro()
	// Java's zones know no offset before this instant, and take their present standard one.
	firstJavaOffset = time.Date(1900, 1, 1, 0, 0, 0, 0, time.UTC).UnixMicro()
)

// timestamps reads seconds and nanoseconds. Unless the column holds instants, a value
// stands for what the writer's clocks showed, and reads as that time in the reader's zone.
type timestamps struct {
	node           *Node
	seconds, nanos rle.Decoder[int64]

	file                   *meta.Footer
	writerZone, readerZone *temporal.Zone
	// epoch is in seconds, in the writer's zone.
	epoch          int64
	standardOffset int64
}

// zones returns the writer's and the reader's, for a column of timestamps.
func (s *Stripe) zones(kind meta.Kind) (writer, reader *temporal.Zone, err error) {
	if kind == meta.Instant {
		return temporal.UTC, temporal.UTC, nil
	}
	if s.Footer.Zone == "" {
		return s.ReaderZone, s.ReaderZone, nil
	}
	writer, known := temporal.LoadZone(s.Footer.Zone)
	if !known {
		return nil, nil, fmt.Errorf("its writer's time zone, %q, is unknown", s.Footer.Zone)
	}
	return writer, s.ReaderZone, nil
}

func (t *timestamps) open(s source) (_ []seeker, err error) {
	t.file = s.stripe.File
	if t.writerZone, t.readerZone, err = s.stripe.zones(t.node.Kind); err != nil {
		return nil, err
	}
	t.epoch = t.writerZone.Instant(epoch) / temporal.MicrosPerSecond
	january := time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC)
	t.standardOffset = min(t.writerZone.Offset(january.UnixMicro()), t.writerZone.Offset(january.AddDate(0, 6, 0).UnixMicro()))
	openIntegers(&t.seconds, s, meta.Data, rle.Signed)
	openIntegers(&t.nanos, s, meta.Secondary, rle.Unsigned)
	return []seeker{&t.seconds, &t.nanos}, nil
}

var (
	errTimestampRange = errors.New("a timestamp is out of range")
	errNanoseconds    = errors.New("a timestamp has digits below the microsecond; state its type as timestamp(9) to keep them, or as timestamp to drop them")
)

// nanosFactors has what a stored count of nanoseconds is multiplied by, for its lowest three bits.
var nanosFactors = [8]int64{1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}

func nanosOf(stored int64) int64 { return stored >> 3 * nanosFactors[stored&7] }

func (t *timestamps) read(a *columnar.Arena, n int, selection []int32) (*columnar.Vector, error) {
	const mostSeconds = math.MaxInt64/temporal.MicrosPerSecond - 1e10
	values, err := readSelected(a, &t.seconds, n, selection)
	if err != nil {
		return nil, err
	}
	fractions, err := readSelected(a, &t.nanos, n, selection)
	if err != nil {
		return nil, err
	}
	typ := t.node.Type
	inNanos := typ.IsNanoTimestamp()
	for i, stored := range values {
		seconds, nanos := stored+t.epoch, nanosOf(fractions[i])
		if stored < -mostSeconds || stored > mostSeconds || nanos <= -1e9 || nanos >= 1e9 {
			return nil, errTimestampRange
		}
		if seconds < 0 && nanos >= 1e6 {
			seconds-- // writers divide milliseconds toward zero
		}
		micros := temporal.FloorDiv(nanos, 1000)
		fractions[i] = nanos - micros*1000
		if fractions[i] != 0 && !inNanos && !t.node.truncates {
			return nil, errNanoseconds
		}
		values[i] = seconds*temporal.MicrosPerSecond + micros
	}
	t.toReadersZone(a, values)
	if inNanos {
		for i, micros := range values {
			if micros <= math.MinInt64/1000 || micros >= math.MaxInt64/1000 {
				return nil, fmt.Errorf("%w for %v; state its type as timestamp", errTimestampRange, typ)
			}
			values[i] = micros*1000 + fractions[i]
		}
	}
	return columnar.Of(a, typ, values), nil
}

// toReadersZone turns the writer's instants, in microseconds, into values of the column's type.
func (t *timestamps) toReadersZone(a *columnar.Arena, values []int64) {
	offsets := columnar.Alloc[int64](a, len(values))
	for i, instant := range values {
		offsets[i] = t.standardOffset
		if instant >= firstJavaOffset || !t.file.ByJava {
			offsets[i] = t.writerZone.Offset(instant)
		}
		values[i] += offsets[i]
	}
	if t.file.Julian {
		temporal.RebaseJulian(values, temporal.MicrosPerDay)
	}
	if t.node.Type.IsInstant() && t.readerZone != temporal.UTC {
		for i, local := range values {
			values[i] = t.readerZone.InstantAtOffset(local, offsets[i])
		}
	}
}

func (t *timestamps) skip(_ *columnar.Arena, n int) error {
	return errors.Join(t.seconds.Skip(n), t.nanos.Skip(n))
}

func (t *timestamps) width() int64 { return 8 }
