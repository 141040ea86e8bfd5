package config

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/glintdf/glint/columnar/temporal"
)

// auto is the text of a value that the engine chooses.
const auto = "auto"

func automatic[T int | int64]() T { return Automatic }

func autoOr[T any](choose func() T, parse func(string) (T, error)) func(string) (T, error) {
	return func(s string) (T, error) {
		if strings.EqualFold(s, auto) {
			return choose(), nil
		}
		return parse(s)
	}
}

func text(s string) (string, error) {
	if s == "" {
		return "", errors.New("it is empty")
	}
	return s, nil
}

func oneOf(choices ...string) func(string) (string, error) {
	return func(s string) (string, error) {
		if s = strings.ToLower(s); slices.Contains(choices, s) {
			return s, nil
		}
		return "", fmt.Errorf("expected %s", strings.Join(choices, " or "))
	}
}

func boolean(s string) (bool, error) {
	s, err := oneOf("true", "false")(s)
	return s == "true", err
}

func integer(lowest, highest int) func(string) (int, error) {
	return func(s string) (int, error) {
		n, err := strconv.Atoi(s)
		if err != nil || n < lowest || n > highest {
			return 0, fmt.Errorf("expected a whole number from %d to %d", lowest, highest)
		}
		return n, nil
	}
}

// bytesIn parses sizes as Spark does: every suffix is a power of 1024, and a bare number counts units.
func bytesIn(unit float64) func(string) (int64, error) {
	return func(s string) (int64, error) {
		digits := strings.TrimRight(strings.ToLower(s), "kmgtpib ")
		suffix := strings.TrimSpace(strings.ToLower(s)[len(digits):])
		scale := unit
		if suffix != "" {
			power := strings.IndexByte("bkmgtp", suffix[0])
			scale = math.Pow(1024, float64(power))
			if rest := suffix[1:]; power < 0 || rest != "" && (power == 0 || rest != "b" && rest != "ib") {
				scale = math.NaN()
			}
		}
		n, err := strconv.ParseFloat(digits, 64)
		if size := n * scale; err == nil && size >= 0 && size < math.MaxInt64 {
			return int64(size), nil
		}
		return 0, errors.New("expected a size such as 64k, 512m or 2g")
	}
}

// duration takes Spark's units. A bare number counts seconds.
func duration(s string) (time.Duration, error) {
	digits := strings.TrimRight(strings.ToLower(s), "dhimnsu")
	units := map[string]time.Duration{
		"": time.Second, "us": time.Microsecond, "ms": time.Millisecond, "s": time.Second,
		"m": time.Minute, "min": time.Minute, "h": time.Hour, "d": 24 * time.Hour,
	}
	unit, isUnit := units[strings.ToLower(s)[len(digits):]]
	n, err := strconv.ParseFloat(digits, 64)
	if length := n * float64(unit); isUnit && err == nil && length >= 0 && length < math.MaxInt64 {
		return time.Duration(length), nil
	}
	return 0, errors.New("expected a duration such as 500ms, 90s or 10m")
}

func bytesOrOff(s string) (int64, error) {
	if s == "-1" {
		return -1, nil
	}
	return bytesIn(1)(s)
}

func bytesOrShare(s string) (int64, error) {
	digits, isShare := strings.CutSuffix(s, "%")
	if !isShare {
		return bytesIn(1)(s)
	}
	percent, err := integer(1, 100)(digits)
	return machineMemory() / 100 * int64(percent), err
}

// machineMemory returns the least of the machine's memory and the container's.
func machineMemory() int64 {
	least := uint64(math.MaxInt64)
	for _, provider := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if limit, err := provider(); err == nil {
			least = min(least, limit)
		}
	}
	return int64(least)
}

func zone(s string) (*time.Location, error) {
	if found, ok := temporal.LoadZone(s); ok {
		return found.Location(), nil
	}
	return nil, errors.New("expected a region such as Europe/Paris, or an offset such as +08:00")
}
