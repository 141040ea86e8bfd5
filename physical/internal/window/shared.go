package window

import (
	"context"
	"maps"
	"sync"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/waiting"
)

// partitionResults lets the workers that share a large partition aggregate it once between them.
// A nil partitionResults shares nothing.
type partitionResults struct {
	mu      sync.Mutex
	results map[partitionCall]*partitionResult
}

type partitionCall struct {
	call       *Call
	start, end int64
}

type partitionResult struct {
	done  chan struct{}
	value *columnar.Vector // nil if its worker failed
}

// get returns the result of a call over a whole partition, from compute unless another worker has it.
func (p *partitionResults) get(ctx context.Context, key partitionCall, compute func() (*columnar.Vector, error)) (*columnar.Vector, error) {
	if p == nil || key.end-key.start < morselRows {
		return compute()
	}
	result, isNew := p.claim(key)
	if isNew {
		defer close(result.done)
		var err error
		result.value, err = compute()
		return result.value, err
	}
	endWait := waiting.Begin(ctx)
	<-result.done
	endWait()
	if result.value == nil {
		return compute()
	}
	return result.value, nil
}

func (p *partitionResults) claim(key partitionCall) (result *partitionResult, isNew bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if result := p.results[key]; result != nil {
		return result, false
	}
	if p.results == nil {
		p.results = map[partitionCall]*partitionResult{}
	}
	// Workers take morsels in order, so few can still be two partitions behind.
	maps.DeleteFunc(p.results, func(other partitionCall, _ *partitionResult) bool { return other.end < key.start })
	p.results[key] = &partitionResult{done: make(chan struct{})}
	return p.results[key], true
}
