package delta

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"github.com/glintdf/glint/internal/sparkjson"
)

// With type widening, a field's metadata lists its changes of type, and older files keep their narrower values.
const (
	wideningFeature  = "typeWidening"
	wideningProperty = "delta.enableTypeWidening"
	typeChangesKey   = "delta.typeChanges"
)

type typeChange struct {
	FromType string `json:"fromType"`
	ToType   string `json:"toType"`
	// FieldPath leads from the field through arrays and maps: "element.key".
	FieldPath string `json:"fieldPath,omitempty"`
}

func widensTypes(properties map[string]string) bool {
	return strings.EqualFold(properties[wideningProperty], "true")
}

// isDeltas narrows what ALTER TABLE takes for a widening to what the protocol does.
func (c typeChange) isDeltas() bool {
	const digitsOfInt, digitsOfLong = 10, 20
	var precision, scale int
	_, err := fmt.Sscanf(c.ToType, "decimal(%d,%d)", &precision, &scale)
	switch toDecimal := err == nil; {
	case strings.HasPrefix(c.FromType, "decimal("):
		return toDecimal
	case !toDecimal:
		return true
	case c.FromType == "long":
		return precision-scale >= digitsOfLong
	default:
		return precision-scale >= digitsOfInt
	}
}

// widen records a change in the field that has it.
func (e *evolution) widen(field sparkjson.Field, change typeChange) error {
	if !e.widens {
		return errors.New("a column's type changed, which needs type widening: set the property " + wideningProperty + " to true")
	}
	if !change.isDeltas() {
		return fmt.Errorf("%s changed to %s, which is no widening in Delta", change.FromType, change.ToType)
	}
	entry, err := json.Marshal(change)
	if err != nil {
		return err
	}
	field.Metadata[typeChangesKey], err = json.Marshal(append(sparkjson.Metadata[[]json.RawMessage](field, typeChangesKey), entry))
	return err
}

func (p *protocol) supportsWidening() bool {
	return slices.ContainsFunc(p.ReaderFeatures, func(feature string) bool { return strings.HasPrefix(feature, wideningFeature) })
}

// legacyFeatures has those that each writer version brought, before features were listed. Column mapping is a reader's too.
var legacyFeatures = [featuresVersion][]string{
	2: {"appendOnly", "invariants"}, 3: {"checkConstraints"}, 4: {"changeDataFeed", "generatedColumns"}, 6: {"identityColumns"},
}

// withWidening returns a protocol that lists type widening, and all that this one has or implies.
func (p *protocol) withWidening() *protocol {
	readers, writers := slices.Clone(p.ReaderFeatures), slices.Clone(p.WriterFeatures)
	if p.MinWriterVersion < featuresVersion {
		writers = slices.Concat(legacyFeatures[:max(p.MinWriterVersion, 0)+1]...)
	}
	if p.MinReaderVersion == mappingReaderVersion {
		readers = append(readers, mappingFeature)
	}
	readers = append(readers, wideningFeature)
	for _, feature := range readers {
		if !slices.Contains(writers, feature) {
			writers = append(writers, feature)
		}
	}
	return &protocol{newestReaderVersion, featuresVersion, readers, writers}
}
