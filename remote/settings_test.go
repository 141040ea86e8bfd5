package remote

import (
	"errors"
	"strings"
	"testing"

	"github.com/glintdf/glint/internal/config"
)

func TestAStoresSettingsTakeEffectAndItsKeysTravelOnlyInPrivate(t *testing.T) {
	const key = "spark.hadoop.fs.s3a.secret.key"
	settings := config.Defaults().MustWith("spark.hadoop.fs.s3a.endpoint", "https://store.example", key, "hunter2")
	wanted, _, err := wantedSettings(settings, true)
	if err != nil || wanted["fs.s3a.endpoint"] != "https://store.example" || wanted["fs.s3a.secret.key"] != "hunter2" || wanted["fs.s3a.impl.disable.cache"] != "true" {
		t.Errorf("got %v, %v", wanted, err)
	}
	wanted, refused, err := wantedSettings(settings, false)
	if wanted != nil || refused != key || !errors.Is(err, Refused) || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v, %q, %v", wanted, refused, err)
	}
}
