package secret

import (
	"strings"
	"testing"
)

// In each case the secrets are between angle quotes.
var cases = []string{
	"SET fs.s3a.secret.key=«a/b+c;d»",
	"/* first */ set `spark.hadoop.fs.s3a.access.key` = «AKIA»",
	"SELECT 1; SET fs.azure.account.key.shop «forgot the equals sign»",
	"CREATE TABLE t USING jdbc OPTIONS (user 'ada', password «'it\\'s'», fs.s3a.access.key=«\"k\"», 'session.token' = «'t'»)",
	"CREATE TABLE t OPTIONS (password «'never closed)»",
	"SELECT * FROM csv.`s3://id:«a/b»@shop/x.csv`",
	"jdbc:postgresql://db/shop?user=ada&password=«p»&ssl=true",
	"SET fs.s3a.secret.key",
	"SET fs.s3a.secret.key ;",
	"SELECT 'my token', tokens FROM t WHERE o_orderkey = 'b' AND url = 'https://example.com:8080/a'",
}

func TestRedact(t *testing.T) {
	for _, marked := range cases {
		var text, want string
		for i, part := range strings.Split(strings.ReplaceAll(marked, "»", "«"), "«") {
			text += part
			if i%2 == 1 {
				part = Redacted
			}
			want += part
		}
		if got := Redact(text); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestRedactQuote(t *testing.T) {
	const statement = "CREATE TABLE t OPTIONS (password 'hunter2' oops)"
	if got := RedactQuote(statement, "Expected a comma after hunter2.\nat line 1:\n...nter2' oops"); got != "Expected a comma after "+Redacted+"." {
		t.Errorf("got %q", got)
	}
	if got := RedactQuote("SELECT x", "No column.\nat line 1"); got != "No column.\nat line 1" {
		t.Errorf("got %q", got)
	}
}

func FuzzRedact(f *testing.F) {
	for _, text := range cases {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if shown := Redact(text + "\nSET a.secret = hunter2"); strings.HasSuffix(shown, "hunter2") {
			t.Errorf("got %q", shown)
		}
	})
}
