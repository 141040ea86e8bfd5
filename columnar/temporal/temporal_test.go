package temporal

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"
)

func TestCalendarAgreesWithPackageTime(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 100000 {
		date := int32(rng.Uint32()) >> rng.IntN(20)
		want := time.Unix(int64(date)*86400, 0).UTC()
		year, month, day := Civil(date)
		weekYear, week := ISOWeek(date)
		wantWeekYear, wantWeek := want.ISOWeek()
		back, ok := Date(year, month, day)
		if year != want.Year() || int(YearOf(date)) != year || month != int(want.Month()) || day != want.Day() || DayOfYear(date) != want.YearDay() ||
			(Weekday(date)+1)%7 != int(want.Weekday()) || weekYear != wantWeekYear || week != wantWeek || !ok || back != date {
			t.Fatalf("day %d is %v, not %d-%d-%d", date, want, year, month, day)
		}
		if parsed, ok := ParseDate(AppendDate(nil, date)); !ok || parsed != date {
			t.Fatalf("%s does not parse back", AppendDate(nil, date))
		}
	}
}

func TestZonesAgreeWithPackageTime(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for _, name := range []string{"America/New_York", "Australia/Lord_Howe", "Asia/Kathmandu", "Pacific/Apia", "PST", "-03:30"} {
		zone, ok := LoadZone(name)
		if !ok {
			t.Fatalf("no zone %s", name)
		}
		for range 20000 {
			instant := rng.Int64N(1e16) - 4e15
			_, want := time.UnixMicro(instant).In(zone.Location()).Zone()
			local := zone.Local(instant)
			if local-instant != int64(want)*MicrosPerSecond || zone.Local(zone.Instant(local)) != local || zone.Instant(local) > instant {
				t.Fatalf("%s is wrong at %d", name, instant)
			}
		}
	}
}

func TestParseTimestamp(t *testing.T) {
	newYork, _ := LoadZone("America/New_York")
	for text, want := range map[string]string{
		"2024":                            "2024-01-01 05:00:00",
		" 2024-3-5T1:2 ":                  "2024-03-05 06:02:00",
		"2024-03-10 02:30:00":             "2024-03-10 07:30:00",
		"2024-11-03 01:30:00":             "2024-11-03 05:30:00",
		"2024-07-01 12:00:00.1234567Z":    "2024-07-01 12:00:00.123456",
		"2024-07-01 12:00:00 Europe/Oslo": "2024-07-01 10:00:00",
		"2024-07-01 12:00:00.5 GMT-3:30":  "2024-07-01 15:30:00.5",
		"+12345-01-01 00:00:00+0100":      "+12344-12-31 23:00:00",
		"2024-07-01 24:00:00":             "",
		"2024-07-01 12:00Z":               "",
		"2023-02-29":                      "",
		"2024-07-01 12:00:00 Mars":        "",
		"999999-01-01":                    "",
	} {
		if instant, ok := ParseTimestamp([]byte(text), newYork); ok != (want != "") || ok && string(AppendTimestamp(nil, instant)) != want {
			t.Errorf("%q = %s, %v", text, AppendTimestamp(nil, instant), ok)
		}
	}
}

func TestPatternsWriteAndRead(t *testing.T) {
	kolkata, _ := LoadZone("Asia/Kolkata")
	instant := time.Date(2024, 2, 29, 13, 15, 10, 120e6, time.UTC).UnixMicro()
	for pattern, want := range map[string]string{
		"yyyy-MM-dd'T'HH:mm:ss[.SSS][XXX]":   "2024-02-29T18:45:10.120+05:30",
		"yyyyMMddHHmmssSSS":                  "20240229184510120",
		"EEEE, MMM d, yy h:m:s.SS a O":       "Thursday, Feb 29, 24 6:45:10.12 PM GMT+5:30",
		"G y-DDD QQQ k 'o''clock' m s SS VV": "AD 2024-060 Q1 18 o'clock 45 10 12 Asia/Kolkata",
	} {
		p, err := CompilePattern(pattern)
		if err != nil {
			t.Fatal(err)
		}
		got := p.Append(nil, instant, kolkata)
		if back, ok := p.Parse([]byte(want)); string(got) != want || !ok || back.Instant(kolkata) != instant {
			t.Errorf("%s writes %s and reads %v, %v", pattern, got, back, ok)
		}
	}
	for _, pattern := range []string{"YYYY", "ddd", "'open", "]", "b"} {
		if _, err := CompilePattern(pattern); err == nil {
			t.Errorf("%s is accepted", pattern)
		}
	}
}

func TestIntervalsWriteAndRead(t *testing.T) {
	for _, c := range []struct {
		value      int64
		start, end Unit
		text       string
	}{
		{-14, Year, Month, "INTERVAL '-1-2' YEAR TO MONTH"},
		{36 * MicrosPerHour, Hour, Minute, "INTERVAL '36:00' HOUR TO MINUTE"},
		{1500000, Second, Second, "INTERVAL '01.5' SECOND"},
		{math.MinInt64, Day, Second, "INTERVAL '-106751991 04:00:54.775808' DAY TO SECOND"},
	} {
		got := AppendInterval(nil, c.value, c.start, c.end)
		if back, ok := ParseInterval([]byte(c.text), c.start, c.end); string(got) != c.text || !ok || back != c.value {
			t.Errorf("%s is written as %s and read as %d, %v", c.text, got, back, ok)
		}
	}
	want := Period{CalendarInterval: CalendarInterval{Months: 12, Days: -14, Micros: 1500000}, Start: Year, End: Second}
	if got, ok := ParsePeriod([]byte("interval 1 Year - 2 weeks 1.5 seconds")); !ok || got != want {
		t.Errorf("got %+v, %v", got, ok)
	}
}

func FuzzParsers(f *testing.F) {
	f.Add("2024-02-29 10:00:00.5+01:00", "yyyy-MM-dd[ HH:mm:ss.SXXX]")
	f.Add("-1 02:03:04.5", "d MMM")
	f.Fuzz(func(t *testing.T, text, pattern string) {
		if local, ok := ParseTimestampNTZ([]byte(text)); ok {
			if back, _ := ParseTimestampNTZ(AppendTimestamp(nil, local)); back != local {
				t.Errorf("%q changes when written and read", text)
			}
			if p, err := CompilePattern(pattern); err == nil {
				p.Parse(p.Append(nil, local, UTC))
			}
		}
		if micros, ok := ParseInterval([]byte(text), Day, Second); ok {
			if back, _ := ParseInterval(AppendHiveDayTime(nil, micros), Day, Second); back != micros {
				t.Errorf("%q changes when written and read", text)
			}
		}
		ParsePeriod([]byte(text))
	})
}

func TestLayoutsAgreeWithItems(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for _, text := range []string{"yyyy-MM-dd HH:mm:ss", "dd/MM/yyyy", "dd MMM yyyy", "yyyyMMddHHmmssSSS", "'at' mm:HH.SSSSSSSSS", "MM'0'yyyy", "ss.S", ""} {
		quick, err := CompilePattern(text)
		if err != nil || quick.layout == nil {
			t.Fatalf("%q has no layout: %v", text, err)
		}
		general := &Pattern{items: quick.items}
		for range 5000 {
			instant, rest := int64(rng.Uint64())>>(4+rng.IntN(10)), rng.Int64N(NanosPerMicro)
			written := general.AppendNanos(nil, instant, rest, UTC)
			if got := quick.AppendNanos(nil, instant, rest, UTC); string(got) != string(written) {
				t.Fatalf("%q writes %s, want %s", text, got, written)
			}
			if len(written) > 0 && rng.IntN(2) == 0 {
				written[rng.IntN(len(written))] = "01369+- :Aa"[rng.IntN(11)]
			}
			got, gotOK := quick.Parse(written)
			if want, wantOK := general.Parse(written); gotOK != wantOK || gotOK && got != want {
				t.Fatalf("%q reads %s as %v, %v; want %v, %v", text, written, got, gotOK, want, wantOK)
			}
		}
	}
}
