package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/remote/internal/translate"
)

// fixed are the options without which Spark would answer differently, or read quoted text as something else.
var fixed = map[string]string{
	"spark.sql.ansi.enabled":                         "true",
	"spark.sql.caseSensitive":                        "false",
	"spark.sql.timestampType":                        "TIMESTAMP_LTZ",
	"spark.sql.variable.substitute":                  "false",
	"spark.sql.parser.escapedStringLiterals":         "false",
	"spark.sql.parser.quotedRegexColumnNames":        "false",
	"spark.sql.files.ignoreCorruptFiles":             "false",
	"spark.sql.files.ignoreMissingFiles":             "false",
	"spark.sql.parquet.mergeSchema":                  "true",
	"spark.sql.parquet.outputTimestampType":          "TIMESTAMP_MICROS",
	"spark.sql.storeAssignmentPolicy":                "ANSI",
	"spark.sql.mapKeyDedupPolicy":                    "EXCEPTION",
	"spark.sql.legacy.timeParserPolicy":              "CORRECTED",
	"spark.sql.legacy.useCurrentConfigsForView":      "true",
	"spark.sql.decimalOperations.allowPrecisionLoss": "true",
}

// The server gets the first settings even at Glint's defaults. It never gets the second, which a cluster fixes when it starts.
var (
	alwaysSent = []string{config.TimeZone.Key(), config.DoubleQuotedIdentifiers.Key(), config.RecursionLevels.Key(), config.PartitionOverwriteMode.Key()}
	neverSent  = []string{
		config.CompressionCodec.Key(), config.MaxSizeInFlight.Key(), config.BypassMergeThreshold.Key(),
		config.WarehouseDir.Key(), config.MetastoreURIs.Key(), config.HadoopMetastoreURIs.Key(),
	}
)

// sendSettings makes the server's settings the session's. One that is refused is undone, so only this action fails.
func (b *backend) sendSettings(ctx context.Context) error {
	b.settingsMu.Lock()
	defer b.settingsMu.Unlock()
	wanted := maps.Clone(fixed)
	for _, entry := range b.local.Settings().List() {
		if value, ok := fixed[entry.Key]; ok {
			if !strings.EqualFold(value, entry.Value) {
				return errors.Join(translate.Refusal(fmt.Sprintf("The setting %s=%s", entry.Key, entry.Value)), b.undo(entry.Key))
			}
			continue
		}
		isLocal := strings.HasPrefix(entry.Key, "glint.") || slices.Contains(neverSent, entry.Key) || entry.Value == "auto"
		if entry.IsSet && !isLocal || slices.Contains(alwaysSent, entry.Key) {
			wanted[entry.Key] = entry.Value
		}
	}
	for key := range b.sent {
		if _, ok := wanted[key]; !ok {
			if err := b.server.Unset(ctx, key); err != nil {
				return err
			}
			delete(b.sent, key)
		}
	}
	for key, value := range wanted {
		if old, ok := b.sent[key]; ok && old == value {
			continue
		}
		if err := b.server.Set(ctx, key, value); ctx.Err() != nil || errors.Is(err, Unavailable) {
			return cmp.Or(ctx.Err(), err)
		} else if err != nil {
			return errors.Join(err, b.undo(key))
		}
		b.sent[key] = value
	}
	return nil
}

// undo returns a setting of the session to what the server has.
func (b *backend) undo(key string) error {
	return b.local.UpdateSettings(func(s *config.Settings) (*config.Settings, error) {
		if value, ok := b.sent[key]; ok {
			return s.With(key, value)
		}
		return s.Without(key)
	})
}
