package files

import (
	"context"
	"errors"
	stdio "io"
	"io/fs"
	"strings"

	"github.com/glintdf/glint/internal/secret"
	"github.com/glintdf/glint/sqlerr"
)

// A Web is a Store that is only read, and has no folders or globs. Each name is the rest of a URL, with any query.
type Web interface {
	Store
	// Find describes an object. If that cannot be read in ranges, Find passes its content
	// to download, and does so again if the transfer breaks off.
	Find(ctx context.Context, name string, download func(content stdio.Reader) error) (Object, error)
	// Within returns a store that asks only for the URLs that pass a check, also when it is redirected.
	Within(check func(url string) error) Web
}

// listWeb returns the file at each of a source's URLs.
func (m *mount) listWeb(ctx context.Context, web Web, s *Source) (entries []*entry, _ error) {
	if len(s.located) > 0 {
		return nil, unusablePath(errors.New("a table cannot be stored at " + m.scheme))
	}
	for _, url := range s.paths {
		name, ok := strings.CutPrefix(url, m.scheme)
		if !ok {
			return nil, unusablePath(m.mixedSchemes())
		}
		e := &entry{}
		object, err := web.Find(ctx, name, func(content stdio.Reader) error {
			e.stream = &stream{r: content}
			_, err := e.stream.content(ctx)
			return err
		})
		if errors.Is(err, fs.ErrNotExist) {
			return nil, sqlerr.New(sqlerr.PathNotFound, "Path does not exist: %s.", secret.Redact(url))
		}
		if err != nil {
			return nil, cannotRead(url, err)
		}
		e.DataFile = Describe(url, objectInfo{object})
		entries = append(entries, e)
	}
	return entries, nil
}
