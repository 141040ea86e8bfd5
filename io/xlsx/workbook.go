package xlsx

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/klauspost/compress/flate"
	"github.com/xuri/excelize/v2"

	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/internal/textcodec"
	"github.com/glintdf/glint/io/files"
)

// Limits on what a workbook unpacks to. The archive refuses a part that is larger than it says.
const (
	mostPartBytes     = 4 << 30  // a sheet, or the shared strings
	mostSettingsBytes = 64 << 20 // the list of sheets and the styles, together
)

// application is the name by which a workbook says that Glint wrote it.
const application = "Glint"

// A workbook is what is needed to read the cells of one of a file's sheets.
type workbook struct {
	sheetName              string
	sheetPart, stringsPart string // their names in the archive; the second may be empty
	// styles say what kind of value a number is, by the index of its cell's style.
	styles   []kind
	from1904 bool
	ours     bool
	// larger names the visible sheets that hold more than this one, unless it was asked for.
	larger []string
}

type archive map[string]*zip.File

func openArchive(file files.File) (archive, error) {
	const oleMagic = "\xd0\xcf\x11\xe0"
	magic := make([]byte, len(oleMagic))
	if n, _ := file.ReadAt(magic, 0); string(magic[:n]) == oleMagic { // any other error shows below
		return nil, errors.New("it is a workbook in the old format xls, or has a password; save it as xlsx without one")
	}
	reader, err := zip.NewReader(file, file.Size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // nothing is unpacked by name
		return nil, fmt.Errorf("it is not an Excel workbook: %w", err)
	}
	reader.RegisterDecompressor(zip.Deflate, flate.NewReader) // faster than the standard library's
	parts := archive{}
	for _, part := range reader.File {
		parts[strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/"))] = part
	}
	return parts, nil
}

// size returns what a part unpacks to, or 0 if it is missing.
func (a archive) size(name string) uint64 {
	if part := a[strings.ToLower(name)]; part != nil {
		return part.UncompressedSize64
	}
	return 0
}

// tags starts to read a part.
func (a archive) tags(ctx context.Context, name string) (*tagReader, error) {
	part := a[strings.ToLower(name)]
	if part == nil {
		return nil, fmt.Errorf("it is not an Excel workbook, or is damaged: it lacks %s", name)
	}
	if part.UncompressedSize64 > mostPartBytes {
		return nil, fmt.Errorf("its part %s unpacks to over %d GiB", name, mostPartBytes>>30)
	}
	source, err := part.Open() // which holds nothing that needs closing
	return &tagReader{ctx: ctx, source: source}, err
}

type relationship struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

// relationships returns those of a part, or of the archive for "", with their targets as names of parts.
func (a archive) relationships(ctx context.Context, name string) ([]relationship, error) {
	folder, base := path.Split(name)
	r, err := a.tags(ctx, folder+"_rels/"+base+".rels")
	if err != nil {
		return nil, err
	}
	var list struct{ Relationship []relationship }
	if err := xml.NewDecoder(r.source).Decode(&list); err != nil {
		return nil, err
	}
	for i := range list.Relationship {
		target := &list.Relationship[i].Target
		if !strings.HasPrefix(*target, "/") {
			*target = path.Join("/", folder, *target)
		}
		*target = strings.TrimPrefix(*target, "/")
	}
	return list.Relationship, nil
}

func targetOf(list []relationship, test func(relationship) bool) string {
	if i := slices.IndexFunc(list, test); i >= 0 {
		return list[i].Target
	}
	return ""
}

func ofType(name string) func(relationship) bool {
	return func(r relationship) bool { return path.Base(r.Type) == name }
}

// settings opens the parts that describe the workbook, without those that hold its cells.
func (a archive) settings(reserved memory.Pinned) (*excelize.File, error) {
	var small bytes.Buffer
	var size uint64
	w := zip.NewWriter(&small)
	for name, part := range a {
		if !slices.Contains([]string{"[content_types].xml", ".rels", "app.xml", "workbook.xml", "workbook.xml.rels", "styles.xml"}, path.Base(name)) {
			continue
		}
		if size += min(part.UncompressedSize64, mostPartBytes); size > mostSettingsBytes || part.CompressedSize64 > mostSettingsBytes {
			return nil, fmt.Errorf("its styles and its list of sheets unpack to over %d MiB", mostSettingsBytes>>20)
		}
		if err := w.Copy(part); err != nil {
			return nil, err
		}
	}
	const expansion = 8 // of XML into excelize's structs
	if err := errors.Join(w.Close(), reserved.Resize(expansion*int64(size))); err != nil {
		return nil, err
	}
	return excelize.OpenReader(&small)
}

// workbook finds the sheet with a name or a number, or for "" the first that is visible.
func (a archive) workbook(ctx context.Context, sheet string, decisions *textcodec.Decisions) (*workbook, error) {
	reserved := memory.Pin(ctx)
	defer reserved.Release()
	top, err := a.relationships(ctx, "")
	if err != nil {
		return nil, err
	}
	related, err := a.relationships(ctx, targetOf(top, ofType("officeDocument")))
	if err != nil {
		return nil, err
	}
	f, err := a.settings(reserved)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	properties, err := f.GetWorkbookProps()
	if err != nil {
		return nil, err
	}
	index, err := chooseSheet(f, sheet, decisions)
	if err != nil {
		return nil, err
	}
	sheets := f.WorkBook.Sheets.Sheet
	partOf := func(i int) string {
		return targetOf(related, func(r relationship) bool { return r.ID == sheets[i].ID })
	}
	var larger []string
	for i := index + 1; i < len(sheets) && sheet == ""; i++ {
		if cmp.Or(sheets[i].State, "visible") == "visible" && a.size(partOf(i)) > a.size(partOf(index)) {
			larger = append(larger, sheets[i].Name)
		}
	}
	app, err := f.GetAppProps()
	return &workbook{
		sheetName:   sheets[index].Name,
		larger:      larger,
		sheetPart:   partOf(index),
		stringsPart: targetOf(related, ofType("sharedStrings")),
		styles:      numberKinds(f),
		from1904:    properties.Date1904 != nil && *properties.Date1904,
		ours:        err == nil && app.Application == application,
	}, err
}

func chooseSheet(f *excelize.File, wanted string, decisions *textcodec.Decisions) (int, error) {
	names := f.GetSheetList()
	index, reason := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, wanted) }), textcodec.ByOption
	if number, err := strconv.Atoi(wanted); index < 0 && err == nil && number <= len(names) {
		index = number - 1
	}
	if wanted == "" {
		reason = fmt.Sprintf("it is the first visible one of %q", names)
		index = slices.IndexFunc(names, func(name string) bool {
			visible, _ := f.GetSheetVisible(name) // a sheet with a bad name is passed over
			return visible
		})
	}
	if index < 0 {
		return 0, fmt.Errorf("it has no sheet %q; set the option sheet to one of %q, or to its number from 1", wanted, names)
	}
	decisions.Add("sheet", names[index], reason)
	return index, nil
}

// sharedStrings are the texts that cells name by index.
type sharedStrings struct {
	text []byte
	ends []int // after a 0
}

func (s *sharedStrings) size() int64 { return int64(cap(s.text)) + memory.SizeOf(s.ends) }

func (a archive) sharedStrings(ctx context.Context, name string, reserved memory.Pinned) (*sharedStrings, error) {
	s := &sharedStrings{ends: []int{0}}
	if name == "" {
		return s, nil
	}
	r, err := a.tags(ctx, name)
	for size := int64(0); err == nil && !r.isClosing("sst"); {
		if err = r.next(); err != nil || !r.isOpening("si") {
			continue
		}
		s.text, err = r.appendString(s.text, "si")
		s.ends = append(s.ends, len(s.text))
		if err == nil && s.size() > size {
			size = s.size()
			err = reserved.Resize(2 * size) // growing copies them
		}
	}
	if err != nil {
		return nil, err
	}
	return s, errors.Join(r.finish(), reserved.Resize(s.size()))
}
