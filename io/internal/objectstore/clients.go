package objectstore

import (
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/glintdf/glint/io/files"
)

// clientLife is how long an edit to a file of credentials can go unnoticed by new queries.
const clientLife = 5 * time.Minute

// Clients shares a client, with its connections and tokens, among the queries that have one configuration.
type Clients[Config comparable, Client any] struct {
	mu      sync.Mutex
	clients map[Config]datedClient[Client]
}

type datedClient[Client any] struct {
	client Client
	made   time.Time
}

// Get returns a recent client of the configuration, or else a new one.
func (c *Clients[Config, Client]) Get(config Config, newClient func() (Client, error)) (Client, error) {
	c.mu.Lock()
	maps.DeleteFunc(c.clients, func(_ Config, d datedClient[Client]) bool { return time.Since(d.made) > clientLife })
	recent, found := c.clients[config]
	c.mu.Unlock()
	if found {
		return recent.client, nil
	}
	client, err := newClient()
	if err != nil {
		return client, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.clients == nil {
		c.clients = map[Config]datedClient[Client]{}
	}
	c.clients[config] = datedClient[Client]{client, time.Now()}
	return client, nil
}

// Environment returns the variables whose names have a prefix, as part of a configuration.
func Environment(prefix string) string {
	variables := slices.DeleteFunc(os.Environ(), func(variable string) bool { return !strings.HasPrefix(variable, prefix) })
	return strings.Join(variables, "\x00")
}

// HadoopSetting returns the value of the first key that is set, with or without Spark's prefix, or "".
func HadoopSetting(settings files.Settings, keys ...string) string {
	for _, key := range keys {
		for _, prefix := range []string{"", "spark.hadoop."} {
			if value, ok := settings(prefix + key); ok {
				return strings.TrimSpace(value)
			}
		}
	}
	return ""
}
