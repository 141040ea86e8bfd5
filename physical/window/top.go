package window

import "github.com/glintdf/glint/physical/exec"

func (n *Window) pruned(t *exec.Task, sink exec.Sink) error { return t.Input(n.Input, sink) }
