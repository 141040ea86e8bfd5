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
	"github.com/glintdf/glint/internal/secret"
	"github.com/glintdf/glint/remote/internal/translate"
	"github.com/glintdf/glint/sqlerr"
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

// The server gets the first settings even at Glint's defaults. It never gets the second, which a cluster
// fixes when it starts, or this process applies.
var (
	alwaysSent = []string{config.TimeZone.Key(), config.DoubleQuotedIdentifiers.Key(), config.RecursionLevels.Key(), config.PartitionOverwriteMode.Key()}
	neverSent  = []string{
		config.CompressionCodec.Key(), config.MaxSizeInFlight.Key(), config.BypassMergeThreshold.Key(),
		config.StatementTimeout.Key(), config.WarehouseDir.Key(), config.MetastoreURIs.Key(), config.HadoopMetastoreURIs.Key(),
	}
)

// hadoopPrefix marks a setting of Hadoop's. Spark strips it only as it starts, and hands a session's keys on as they are.
const hadoopPrefix = "spark.hadoop."

// wantedSettings returns what the server should have, by the keys that it knows. With an error it returns the key that it refuses.
func wantedSettings(settings *config.Settings, isPrivate bool) (wanted map[string]string, refused string, err error) {
	wanted = maps.Clone(fixed)
	for _, entry := range settings.List() {
		if !entry.IsSet && !slices.Contains(alwaysSent, entry.Key) {
			continue
		}
		value, isFixed := fixed[entry.Key]
		switch {
		case isFixed && !strings.EqualFold(value, entry.Value):
			return nil, entry.Key, translate.Refusal(fmt.Sprintf("The setting %s=%s", entry.Key, entry.Value))
		case isFixed || strings.HasPrefix(entry.Key, "glint.") || slices.Contains(neverSent, entry.Key) || entry.Value == "auto":
			continue
		case !isPrivate && secret.Value(entry.Key, entry.Value) != entry.Value:
			return nil, entry.Key, sqlerr.New(Refused,
				"`%s` is secret, and is sent to another machine only over TLS. Add use_ssl=true to the URL, or set it on the cluster.", entry.Key)
		}
		key := strings.TrimPrefix(entry.Key, hadoopPrefix)
		wanted[key] = entry.Value
		if rest, ok := strings.CutPrefix(key, "fs."); ok {
			// Hadoop keeps one client of a bucket for all sessions. It would ignore this session's keys, or lend them to the others.
			scheme, _, _ := strings.Cut(rest, ".")
			wanted["fs."+scheme+".impl.disable.cache"] = "true"
		}
	}
	return wanted, "", nil
}

// sendSettings makes the server's settings the session's. One that is refused is undone, so only this action fails.
func (b *backend) sendSettings(ctx context.Context) error {
	b.settingsMu.Lock()
	defer b.settingsMu.Unlock()
	wanted, refused, err := wantedSettings(b.local.Settings(), b.server.IsPrivate())
	if err != nil {
		return errors.Join(err, b.undo(refused))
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
			return errors.Join(err, b.undo(hadoopPrefix+key), b.undo(key))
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
