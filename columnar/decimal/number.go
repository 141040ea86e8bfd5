package decimal

import "fmt"

// A Number is a decimal that carries its own scale: Unscaled / 10^Scale. It is how programs hand exact values to
// Glint and get them back.
type Number struct {
	Unscaled Int128
	Scale    int
}

// ParseNumber reads a number such as 12.50, keeping every written digit.
func ParseNumber(text string) (Number, error) {
	unscaled, _, scale, err := ParseExact([]byte(text))
	if err != nil {
		return Number{}, fmt.Errorf("%q: %w", text, err)
	}
	return Number{unscaled, scale}, nil
}

// String writes the number in plain notation, with Scale digits after the point.
func (n Number) String() string { return n.Unscaled.Text(n.Scale) }

// Float64 returns the nearest double.
func (n Number) Float64() float64 { return n.Unscaled.Float64(n.Scale) }

// MarshalText implements encoding.TextMarshaler.
func (n Number) MarshalText() ([]byte, error) { return n.Unscaled.Append(nil, n.Scale), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (n *Number) UnmarshalText(text []byte) (err error) {
	*n, err = ParseNumber(string(text))
	return err
}
