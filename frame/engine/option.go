package engine

// An Option configures a new engine. It is frame.Option, which other packages of Glint make through it.
type Option struct{ apply func(*Engine) error }

// NewOption returns the option that calls apply.
func NewOption(apply func(*Engine) error) Option { return Option{apply} }

// Apply configures an engine. The zero Option does nothing.
func (o Option) Apply(e *Engine) error {
	if o.apply == nil {
		return nil
	}
	return o.apply(e)
}
