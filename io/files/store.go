package files

import (
	"context"
	"errors"
	stdio "io"
	"io/fs"
	"strings"
	"time"

	"github.com/glintdf/glint/internal/registry"
)

// A Store is an object store, such as S3. Its names are URLs without their scheme:
// "bucket/folder/file". A folder is a prefix of other names.
type Store interface {
	// Stat describes an object or a folder, or fails with fs.ErrNotExist.
	Stat(ctx context.Context, name string) (Object, error)
	// List returns a folder's objects and folders, or if deep the objects at every
	// depth, in the order of their names' parts.
	List(ctx context.Context, folder string, deep bool) ([]Object, error)
	// Open does no I/O. Reads fail once the object is no longer that version.
	Open(ctx context.Context, object Object) (Remote, error)
	// Delete removes an object, and succeeds if there is none. It is not cut short by the context's end.
	Delete(ctx context.Context, name string) error
	// NewUpload starts a write of objects at or below a name.
	NewUpload(ctx context.Context, target string) (Upload, error)
}

// An Object describes a file or a folder of a Store.
type Object struct {
	Name    string
	Size    int64
	ModTime time.Time
	// Version changes with the content. If it is empty, Open takes whatever the object holds.
	Version string
	Folder  bool
}

// ErrObjectChanged is the error of a read or a conditional write that finds another version of its object.
var ErrObjectChanged = errors.New("it has changed since it was listed")

// Remote is the content of a File for which each read takes a round trip.
type Remote interface {
	stdio.ReaderAt
	stdio.Closer
	// Prefetch starts to fetch extents that will each be read from start to end.
	Prefetch(extents []Extent) Window
	// Held returns the most bytes that reading ahead holds for now, in all windows.
	Held() int64
}

// An Extent is a range of a file's bytes.
type Extent struct{ Offset, Size int64 }

// A Window reads all of a Remote, and is quick in the extents that it was made for.
type Window interface {
	stdio.ReaderAt
	// Size returns the most bytes that the window holds at a time.
	Size() int64
	// Release stops the fetching.
	Release()
}

// An Upload makes objects out of local files. It names them by their paths below its target, or "" for
// the target itself. It is safe for concurrent use with different names.
type Upload interface {
	// PieceSize returns the size of an object's piece, counted from 0, if more follow.
	PieceSize(piece int) int64
	// Send starts to send an object's next piece, and then removes the local file.
	Send(name, localPath string) error
	// Publish makes an object visible in one step, given its last piece, which may be empty. It is not cut
	// short by the context's end, so that its outcome is known.
	Publish(name, localPath string, condition Condition) error
	// Abort discards the pieces of objects that were not published.
	Abort() error
}

// A Condition is what must hold for an object to be published. The zero value always holds.
type Condition struct {
	// IfAbsent makes Publish fail with fs.ErrExist if the object is there.
	IfAbsent bool
	// IfVersion, unless empty, makes it fail with ErrObjectChanged unless the object has that version.
	IfVersion string
}

// Settings looks up a session's setting, such as a store's endpoint.
type Settings func(key string) (value string, ok bool)

// A Connector returns the store behind a scheme, as a session's settings configure it. It does no I/O.
type Connector func(Settings) Store

var defaultStores registry.Registry[Connector]

// RegisterStore has the paths that start with scheme:// name a store's objects, in every session
// that starts afterwards. It is for a package's init function; frame.Store does it for one session.
func RegisterStore(scheme string, connect Connector) { defaultStores.Add(scheme, connect) }

// DefaultStores returns a copy of what RegisterStore has been given.
func DefaultStores() *registry.Registry[Connector] { return defaultStores.Copy() }

// Stores returns the store of a scheme, or nil if there is none.
type Stores func(scheme string) Store

// A mount is a store, and the start of the URLs that name its objects.
type mount struct {
	Store
	scheme string // with its "://"
}

// storePackages names the optional package that serves each scheme.
var storePackages = map[string]string{"s3": "s3", "s3a": "s3", "gs": "gcs", "abfs": "azure", "abfss": "azure", "http": "web", "https": "web"}

// mountOf returns no mount for a local path.
func mountOf(url string, stores Stores) (*mount, error) {
	scheme, _, isURL := strings.Cut(url, "://")
	if !isURL {
		return nil, nil
	}
	if stores != nil {
		if store := stores(scheme); store != nil {
			return &mount{store, scheme + "://"}, nil
		}
	}
	if name, ok := storePackages[scheme]; ok {
		return nil, errors.New(scheme + `:// paths need the program to import _ "github.com/glintdf/glint/io/` + name + `"`)
	}
	return nil, errors.New("no store serves " + scheme + ":// paths; add one with frame.Store, or pass one as an fs.FS")
}

// name returns the store's name for a URL. Its errors leave the URL out, since it may hold a secret.
func (m *mount) name(url string) (string, error) {
	name, ok := strings.CutPrefix(url, m.scheme)
	name = strings.TrimSuffix(name, "/")
	bucket, _, _ := strings.Cut(name, "/")
	if strings.HasPrefix(m.scheme, "abfs") {
		bucket = strings.Replace(bucket, "@", "", 1) // Azure's is container@account
	}
	_, isWeb := m.Store.(Web)
	switch {
	case !ok:
		return "", m.mixedSchemes()
	case isWeb:
		return name, nil
	case strings.ContainsAny(bucket, ":@*?[{"):
		return "", errors.New("a plain bucket name must follow " + m.scheme + "; credentials and endpoints belong in settings")
	}
	for _, spelled := range alternatives(name) {
		if spelled == "." || !fs.ValidPath(spelled) {
			return "", errors.New(`a path that starts with ` + m.scheme + ` cannot have ".", ".." or an empty name in it`)
		}
	}
	return name, nil
}

func (m *mount) mixedSchemes() error {
	return errors.New("either all paths must start with " + m.scheme + ", or none")
}

// objectInfo is an Object as fs describes files.
type objectInfo struct{ object Object }

func (i objectInfo) Name() string {
	return i.object.Name[strings.LastIndexByte(i.object.Name, '/')+1:]
}
func (i objectInfo) Size() int64        { return i.object.Size }
func (i objectInfo) IsDir() bool        { return i.object.Folder }
func (i objectInfo) ModTime() time.Time { return i.object.ModTime }
func (objectInfo) Sys() any             { return nil }

func (i objectInfo) Mode() fs.FileMode {
	if i.object.Folder {
		return fs.ModeDir
	}
	return 0
}
