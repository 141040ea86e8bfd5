package exec

import (
	"context"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/sqlerr"
)

// A Branch is an input that was started before its sink was ready. It does what it can ahead, with the
// slots that the query would leave idle, and pushes its rows once it is run, as a Node.
//
// Its errors count only if it is run, so a query fails just as if its inputs had run in turn.
type Branch struct {
	Node
	starter *Task

	// The rest is unset if the input was not worth starting.
	cancel    context.CancelFunc
	connected *event
	sink      Sink
	job       *job

	// The scheduler's lock guards these.
	wanted bool    // its starter waits for it
	outer  *Branch // the branch that its starter is in, until that is known to be needed
}

// Start begins to run a child. The caller must close the result, and may first run it once.
func (t *Task) Start(child Node) *Branch {
	b := &Branch{Node: child, starter: t}
	if t.Threads == 1 || !hasInnerNode(child) {
		return b
	}
	b.connected, b.outer = newEvent(), t.branch
	inner := *t
	inner.Context, b.cancel = context.WithCancel(t.Context)
	inner.branch, inner.consumer = b, b.connected
	b.job = inner.spawn(func(t *Task) error {
		return t.Relay(child, func(w *Worker, batch *columnar.Batch) error { return b.sink(w, batch) })
	})
	return b
}

func hasInnerNode(node Node) bool { return len(node.Children()) > 0 }

// Run pushes the child's rows into sink.
func (b *Branch) Run(t *Task, sink Sink) error {
	if b.job == nil {
		inner := *t
		inner.bindings = b.starter.bindings
		return inner.Relay(b.Node, sink)
	}
	b.want()
	if err := t.awaitConsumer(); err != nil {
		return err
	}
	b.sink = sink
	b.connected.fire(t)
	return b.job.wait(t)
}

// Close stops the child if it is still running, and waits until it has let go of everything.
func (b *Branch) Close() {
	if b.job == nil {
		return
	}
	b.cancel()
	b.want()
	defer b.starter.driver.charge(b.starter.driver.charge(nil))
	<-b.job.done.happened
}

func (b *Branch) want() { b.starter.share.scheduler.update(func() { b.wanted = true }) }

// AwaitRoomAhead is for a node that is about to pin so many bytes. If memory is short, it returns only
// once the node is no longer running ahead of need, so that such work never crowds out what comes first.
func (t *Task) AwaitRoomAhead(bytes int64) error {
	if t.scope.HasRoomToSpare(bytes) {
		return nil
	}
	for b := t.branch; b != nil; b = b.starter.branch {
		if err := b.connected.await(t); err != nil {
			return err
		}
	}
	return nil
}

// isNeeded reports whether the query's result is waiting for the branch. Nil stands for the plan's root.
func (b *Branch) isNeeded() bool {
	if b == nil {
		return true
	}
	if !b.wanted || !b.outer.isNeeded() {
		return false
	}
	b.outer = nil
	return true
}

// A job is part of a plan that runs on a goroutine of its own.
type job struct {
	done *event
	err  error
}

func (t *Task) spawn(run func(*Task) error) *job {
	j, inner := &job{done: newEvent()}, *t
	inner.strand, inner.driver = t.strand.fork(), t.newStopwatch()
	inner.strand.resume("starting an input", t.strand.cut())
	go func() {
		defer inner.strand.attach()()
		defer j.done.fire(&inner)
		defer sqlerr.Recover(&j.err)
		j.err = run(&inner)
	}()
	return j
}

func (j *job) wait(t *Task) error {
	defer t.driver.charge(t.driver.charge(nil))
	<-j.done.happened
	t.strand.follow(j.done.cause)
	return j.err
}
