package textcodec

// GivenOptions are the options that a user gave to a read, a write or a function. io.Options implements them, and
// documents the methods.
type GivenOptions interface {
	Lookup(name string) (string, bool)
	Text(name, fallback string) string
	Bool(name string, fallback bool) bool
	Int(name string, fallback, least, most int) int
	OneOf(name, fallback string, choices ...string) string
	Reject(name, value, mustBe string)
}
