package webui

import (
	"runtime/metrics"
	"slices"
	"strconv"

	"github.com/glintdf/glint/frame/engine/activity"
	"github.com/glintdf/glint/internal/config"
)

// A state is all that the page shows at one moment.
type state struct {
	Counts  map[activity.State]int `json:"counts"`
	Queries []activity.Query       `json:"queries"`
	// Selected is nil if the page names no query, or one that is forgotten.
	Selected *activity.Query `json:"selected"`
	Cached   []cached        `json:"cached"`
	Memory   memory          `json:"memory"`
}

type cached struct {
	Name    string `json:"name"`
	Rows    int64  `json:"rows"`
	Bytes   int64  `json:"bytes"`
	Spilled int64  `json:"spilled"`
}

type memory struct {
	Reserved int64  `json:"reserved"`
	Limit    int64  `json:"limit"`
	Process  uint64 `json:"process"`
}

// state describes the query with the given id in full or, without an id, the newest.
func (p *Page) state(id string) state {
	s := state{Counts: map[activity.State]int{}, Queries: p.log.Summaries(), Cached: []cached{}, Memory: memory{Process: processBytes()}}
	for _, kind := range []activity.State{activity.Running, activity.Finished, activity.Failed, activity.Cancelled} {
		s.Counts[kind] = p.log.Count(kind)
	}
	if selected, err := strconv.ParseInt(id, 10, 64); err == nil {
		s.Selected = p.log.Find(selected)
	} else if len(s.Queries) > 0 {
		s.Selected = p.log.Find(s.Queries[0].ID)
	}
	p.mu.Lock()
	engines := slices.Clone(p.engines)
	p.mu.Unlock()
	for _, e := range engines {
		s.Memory.Reserved += e.Pool().Used()
		s.Memory.Limit += config.MemoryLimit.Get(e.Settings())
		for _, entry := range e.Runtime.Cache.Entries() {
			usage := entry.Usage()
			s.Cached = append(s.Cached, cached{entry.Name, usage.Rows, usage.InMemory, usage.OnDisk})
		}
	}
	return s
}

// processBytes returns what Go has taken from the system and not given back.
func processBytes() uint64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64() - samples[1].Value.Uint64()
}
