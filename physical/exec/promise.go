package exec

// An event is something that one goroutine of a query brings about, once, and others wait for.
type event struct {
	happened chan struct{}
	cause    step
}

func newEvent() *event { return &event{happened: make(chan struct{})} }

func (e *event) fire(t *Task) {
	e.cause = t.strand.cut()
	close(e.happened)
}

func (e *event) await(t *Task) error {
	defer t.driver.charge(t.driver.charge(nil))
	select {
	case <-e.happened:
		t.strand.follow(e.cause)
		return nil
	case <-t.Context.Done():
		return t.Context.Err()
	}
}

// A Key stands in a plan for a value that one node computes while it runs and nodes below it read, such
// as the keys of a join for a scan. It is known by its address, and the value belongs to the run.
type Key[T any] struct{ _ byte }

// A Promise is the value of a key in one run.
type Promise[T any] struct {
	kept  *event
	value T
}

// A binding is an entry in a list of promises of any types.
type binding struct {
	key, promise any
	outer        *binding
}

// Promise returns the promise of a value, and the task whose inputs will find it. Those may be started,
// but not run into a sink, before it is kept.
func (k *Key[T]) Promise(t *Task) (*Promise[T], *Task) {
	promise, inner := &Promise[T]{kept: newEvent()}, *t
	inner.bindings = &binding{key: k, promise: promise, outer: t.bindings}
	return promise, &inner
}

// Bind is Promise for a value that is known already.
func (k *Key[T]) Bind(t *Task, value T) *Task {
	promise, inner := k.Promise(t)
	promise.Keep(t, value)
	return inner
}

// Keep sets the value.
func (p *Promise[T]) Keep(t *Task, value T) {
	p.value = value
	p.kept.fire(t)
}

// Await returns the value that a node above has promised, once it is known, or the zero value if none has.
func (k *Key[T]) Await(t *Task) (value T, err error) {
	for b := t.bindings; b != nil; b = b.outer {
		if b.key != k {
			continue
		}
		promise := b.promise.(*Promise[T])
		if err := promise.kept.await(t); err != nil {
			return value, err
		}
		return promise.value, nil
	}
	return value, nil
}
