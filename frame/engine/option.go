package engine

// An Option configures a new session. It is frame.Option, which other packages of Glint make through it.
type Option struct{ apply func(*Session) error }

// NewOption returns the option that calls apply.
func NewOption(apply func(*Session) error) Option { return Option{apply} }

// Apply configures a session. The zero Option does nothing.
func (o Option) Apply(s *Session) error {
	if o.apply == nil {
		return nil
	}
	return o.apply(s)
}
