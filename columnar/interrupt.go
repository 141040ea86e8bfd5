package columnar

// SetInterrupt gives the arena, until it is returned, a way to learn that its worker should stop.
func (a *Arena) SetInterrupt(interrupt func() error) { a.interrupt = interrupt }

// Interrupted returns an error once the work that the arena serves should stop. A kernel that may spend long on one
// batch asks now and then. The arena may be nil.
func (a *Arena) Interrupted() error {
	if a == nil || a.interrupt == nil {
		return nil
	}
	return a.interrupt()
}
