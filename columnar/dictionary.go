package columnar

// largestDictionary bounds what a worker keeps for each entry of one, unless it says otherwise.
const largestDictionary = 1 << 17

// A DictionaryUse decides when to do work once for each entry of a dictionary,
// rather than for each row. It waits until the rows have cost about what the
// entries will, which bounds the loss on a dictionary that is little used.
type DictionaryUse struct {
	// Largest is the most entries to work on, for a user that can take more than the default.
	Largest int

	base *Vector
	rows int
	done bool
}

// Observe is told that some rows of v are next. It reports whether to go by v's
// codes, and whether the work on the entries has to be done first.
func (u *DictionaryUse) Observe(v *Vector, rows int) (byCode, first bool) {
	if v.Form != Dictionary || v.Base.Len > max(u.Largest, largestDictionary) {
		return false, false
	}
	if u.base != v.Base || !v.Base.Frozen {
		if *u = (DictionaryUse{Largest: u.Largest}); v.Base.Frozen {
			u.base = v.Base
		}
	}
	u.rows += rows
	byCode = 2*u.rows > v.Base.Len
	first, u.done = byCode && !u.done, byCode
	return byCode, first
}
