package diagnose

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/local"
)

// pairsOf reads "a>b" lines, in which ∅ is NULL.
func pairsOf(list string) (pairs [][2]string) {
	for pair := range strings.SplitSeq(list, "|") {
		from, to, _ := strings.Cut(pair, ">")
		pairs = append(pairs, [2]string{from, to})
	}
	return pairs
}

// judge runs the search on pairs of one kind, with no engine. It returns a line for each cause.
func judge(t *testing.T, kind rows.Kind, everyRow bool, pairs [][2]string) (lines []string) {
	t.Helper()
	field := local.Field{Column: rows.Column{Name: "c", Kind: kind}}
	c := &column{fields: [2]local.Field{field, field}, counts: map[outcome]int64{}, empty: sample{from: side{field, "dev"}, to: side{field, "prod"}, everyRow: everyRow}}
	value := func(text string) rows.Value {
		return rows.Value{Text: strings.TrimPrefix(text, "∅"), Null: text == "∅"}
	}
	var cells []cell
	for _, pair := range pairs {
		if pair[0] != pair[1] {
			cells = append(cells, cell{change: c.read(value(pair[0]), value(pair[1]))})
		}
	}
	c.refine(cells)
	c.countCells()
	for place, p := range c.patterns {
		count, _ := c.total(outcome(place))
		v := c.narrowest(outcome(place))
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s %d %s; %s", p.kind, count, cmp.Or(v.phrase, p.phrase), v.rule)))
	}
	return lines
}

func TestEachKind(t *testing.T) {
	const text, number, moment = rows.Text, rows.Number, rows.Timestamp
	for _, c := range []struct {
		kind        rows.Kind
		pairs, want string
	}{
		{moment, "2024-01-05 10:00:07>2024-01-05 15:30:07|2024-07-01 23:10:00>2024-07-02 04:40:00", "time_shift 2 are 5 h 30 min later in prod; zone:+05:30"},
		{moment, "2024-01-05 10:00:07>2024-01-05 10:00:05|2024-01-06 10:00:00>2024-01-06 09:59:58|2024-01-07 01:00:03>2024-01-07 01:00:01", "time_shift 3 are 2 s earlier in prod; within:2s"},
		{rows.Date, "2024-01-01>2023-12-31|2024-03-01>2024-02-29|2024-05-09>2024-05-08", "time_shift 3 are 1 day earlier in prod;"},
		{rows.Time, "23:30:00>01:30:00|10:00:01>12:00:01|04:00:00>06:00:00", "time_shift 3 are 2 h later in prod; zone:+02:00"},
		{moment, "2024-01-05 10:00:00>2024-01-05 11:00:00|2024-03-20 10:00:00>2024-03-20 11:00:00|2024-03-31 01:00:00>2024-03-31 03:00:00|2024-03-31 01:30:00>2024-03-31 02:30:00",
			"time_shift 4 are in Europe/Berlin time in prod and in UTC in dev, so 1 h or 2 h later; zone:Europe/Berlin"},
		{moment, "2024-01-05 05:00:00>2024-01-05 10:00:00|2024-03-20 06:00:00>2024-03-20 10:00:00|2024-11-03 01:30:00>2024-11-03 05:30:00|2024-11-03 01:30:00>2024-11-03 06:30:00",
			"time_shift 4 are in America/New_York time in dev and in UTC in prod, so 5 h or 4 h earlier; zone:America/New_York"},
		{moment, "2024-01-05 10:00:07.9>2024-01-05 15:30:07|2024-07-01 23:10:00.2>2024-07-02 04:40:00|2024-07-01 01:00:03.7>2024-07-01 06:30:03",
			"time_shift 3 are 5 h 30 min later in prod, and cut to the second in prod; zone:+05:30,truncate:1s"},
		{moment, "2024-01-05 11:00:08>2024-01-05 10:00:07.9|2024-03-20 11:00:01>2024-03-20 10:00:01.2|2024-03-31 04:00:03>2024-03-31 02:00:02.6|2024-07-01 14:00:09>2024-07-01 12:00:09.1",
			"time_shift 4 are in Europe/Berlin time in dev and in UTC in prod, so 1 h or 2 h later, and rounded to the second in dev; zone:Europe/Berlin,within:500ms"},
		{moment, "2024-01-05 10:00:07.123456>2024-01-05 10:00:07.123", "time_cut 1 are cut to the millisecond in prod; truncate:1ms"},
		{moment, "1969-12-31 10:00:07>1969-12-31|2024-01-05 23:59:59>2024-01-05", "time_cut 2 are cut to the day in prod; truncate:1d"},
		{moment, "2024-01-05 10:00:07.9>2024-01-05 10:00:08|2024-01-05 10:00:07.2>2024-01-05 10:00:07", "time_cut 2 are rounded to the second in prod; within:500ms"},
		{rows.Time, "10:00:07>10:00:07.25|11:00:00>11:00:00.999|12:00:01>12:00:01.5", "time_cut 3 are cut to the second in dev; truncate:1s"},
		{rows.Time, "10:00:07.0012>10:00:07|10:00:07.0021>10:00:07.003|10:00:07.0055>10:00:07.007|10:00:07.9991>10:00:08|10:00:07.1149>10:00:07.113",
			"time_cut 5 are rounded to 1/300 s in prod, as SQL Server's datetime is; within:2ms"},
		{rows.Date, "2024-03-04>2024-04-03", "day_month_swapped 1 have day and month swapped;"},
		{text, "03/04/2024>04/03/2024|1.12.2020>12.1.2020", "day_month_swapped 2 have day and month swapped;"},
		{number, "12.3456>12.35|-0.005>-0.01|7.1001>7.1", "rounded 3 are rounded to 2 decimal places in prod; round:2"},
		{number, "0.125>0.12|0.135>0.14|7.111>7.11", "rounded 3 are rounded to 2 decimal places in prod; within:0.005"},
		{number, "12.99>12|-3.7>-3|0.8>0", "rounded 3 are cut to whole numbers in prod; within:1"},
		{number, "1.2>1.23|4.6>4.56|0>0.04", "rounded 3 are rounded to 1 decimal place in dev; round:1"},
		{number, "1234>1200|5678>5700|149>100|951>1000", "rounded 4 are rounded to multiples of 100 in prod; within:50"},
		{number, "0.3>0.30000000000000004|1.1>1.0999999999999999", "float_noise 2 differ only in the last digits, as floating point leaves them; within:0.0000000001%"},
		{number, "12.34>12.34000015258789|99999.99>99999.9921875|0.1>0.10000000149011612", "float_noise 3 differ only in the last digits, as floating point leaves them; within:0.0001%"},
		{number, "12.34>1234", "scaled 1 are multiplied by 100 in prod;"},
		{number, "1234>12.34|50>0.5", "scaled 2 are divided by 100 in prod;"},
		{number, "10.5>12.5|99.99>118.99|250>297.5|0.1>0.12", "scaled 4 are multiplied by 1.19 in prod;"},
		{number, "7>-7|-12.5>12.5|300>-300", "scaled 3 have the opposite sign in prod;"},
		{number, "1>11|2.5>12.5|-40>-30", "offset 3 are 10 higher in prod;"},
		{number, "0.1>0.09|7>6.99|100>99.99", "offset 3 are 0.01 lower in prod; within:0.01"},
		{number, "9007199254740993001>9007199254740993002|9007199254740994001>9007199254740994002|5>6", "offset 3 are 1 higher in prod;"},
		{text, "Alexandra>Alexa|Zoë Smith>Zoë S|Anna Lee>Anna", "text_cut 3 are cut to 5 characters in prod;"},
		{text, "ééééé>éé|abcdefg>abcde|aéééé>aéé", "text_cut 3 are cut to 5 bytes in prod;"},
		{text, "abc>abcde|xyz>xyz 12|pqr>pqrstuv", "text_cut 3 are cut to 3 characters in dev;"},
		{text, "ab>ab   |c>\u00a0c", "spaces 2 have spaces at an end in prod; trim"},
		{text, "a\r\nb>a\nb", "spaces 1 differ only in line endings; normalize:newlines"},
		{text, "a  b>a b", "spaces 1 differ only in spaces;"},
		{text, "Straße>STRASSE|é>É", "letter_case 2 are in upper case in prod; ignore-case"},
		{text, "Café>CafÃ©|€5>â‚¬5|é>ÃƒÂ©", "wrong_encoding 3 are UTF-8 that was read as Latin-1 or Windows-1252 in prod;"},
		{text, "MÃ¼ller>Müller", "wrong_encoding 1 are UTF-8 that was read as Latin-1 or Windows-1252 in dev;"},
		{text, "Łódź>?ód?|日本?>???|é>\uFFFD\uFFFD", "wrong_encoding 3 have ? or � in prod for characters that an encoding could not hold;"},
		{text, "é>e\u0301", "wrong_encoding 1 differ only in how Unicode composes accents; normalize:unicode"},
		{text, "00123>123|000>0|-07>-7", "leading_zeros 3 lack leading zeros in prod;"},
		{text, "∅>", "null_to_empty 1 are NULL in dev and empty in prod; empty-is-null"},
		{text, ">∅", "empty_to_null 1 are empty in dev and NULL in prod; empty-is-null"},
		{text, "a>∅|b>∅", "became_null 2 are NULL in prod but not in dev;"},
		{text, "N/A>∅", "became_null 1 are N/A in dev and NULL in prod; map:N/A=NULL"},
		{text, "∅>a|∅>b", "became_null 2 are NULL in dev but not in prod;"},
		{number, "∅>0|∅>0", "became_default 2 are NULL in dev and 0 in prod; map:NULL=0"},
		{rows.Date, "2024-01-01>1970-01-01|2021-05-05>1970-01-01", "became_default 2 are 1970-01-01 in prod, in place of other values;"},
		{text, "unknown>a|unknown>b|unknown>c|unknown>d", "became_default 4 are unknown in dev, in place of other values;"},
		{text, "Y>true|N>false|Y>true|N>false|Y>true|Y>true", "value_mapped 6 are recoded in prod: Y → true, N → false; map:Y=true,N=false"},
		{number, strings.Repeat("1>10|2>25|3>7|", 9) + "1>10", "value_mapped 28 are recoded in prod: 1 → 10, 2 → 25, 3 → 7; map:1=10,2=25,3=7"},
		{number, strings.Repeat("1>2|2>3|3>1|", 9) + "1>2", "value_mapped 28 are recoded in prod: 1 → 2, 2 → 3, 3 → 1; map:1=2,2=3,3=1"},
		{number, "1>10|1>10|1>10|1>10|1>10|1>10", "value_mapped 6 are recoded in prod: 1 → 10; map:1=10"},
		{text, "Ann>ANN  |Bo>BO ", "letter_case 2 differ only in letter case, and in spaces at an end; trim,ignore-case"},

		// One or two changes show no constant, and a column of two values can change in no other way.
		{number, "10>13.17", ""},
		{number, "10>11|20>21", ""},
		{number, "12.34>12.3", ""},
		{number, "10000000.01>10000000.02", ""},
		{moment, "2024-01-05 10:00:07>2024-01-05 11:00:07", ""},
		{text, "Alexandra>Alex", ""},
		{text, "open>paid|open>paid", ""},
		{rows.Boolean, strings.Repeat("true>false|false>true|", 20) + "true>false", ""},
	} {
		if got := strings.Join(judge(t, c.kind, c.want != "", pairsOf(c.pairs)), "\n"); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.pairs, got, c.want)
		}
	}
}

// dice makes values and changes for the tests with seeds.
type dice struct{ *rand.Rand }

func (d dice) between(low, high int) int  { return low + d.IntN(high-low+1) }
func (d dice) signed(n int) int           { return n * (2*d.IntN(2) - 1) }
func (d dice) of(values ...string) string { return values[d.IntN(len(values))] }

func (d dice) word(low, high int) string {
	letters := make([]byte, d.between(low, high))
	for i := range letters {
		letters[i] = byte('a' + d.IntN(26))
	}
	return string(letters)
}

func (d dice) moment(step time.Duration) time.Time {
	return time.Date(2023, 1, 1, 0, 0, 0, 0, time.UTC).Add(time.Duration(d.Int64N(int64(700*day/step))) * step)
}

func fixed(units, places int) string {
	return strconv.FormatFloat(float64(units)/math.Pow10(places), 'f', places, 64)
}
func stamp(t time.Time) string { return t.Format("2006-01-02 15:04:05.999999") }

type maker struct {
	kind rows.Kind
	make func(dice) (from, to string)
}

func numbers(places, most int, change func(d dice, units int) int) maker {
	return maker{rows.Number, func(d dice) (string, string) {
		units := d.between(1, most)
		return fixed(units, places), fixed(change(d, units), places)
	}}
}

func moments(step time.Duration, change func(d dice, t time.Time) time.Time) maker {
	return maker{rows.Timestamp, func(d dice) (string, string) { t := d.moment(step); return stamp(t), stamp(change(d, t)) }}
}

func texts(change func(d dice, text string) string) maker {
	return maker{rows.Text, func(d dice) (string, string) {
		text := d.word(5, 9) + " é" + d.word(6, 12)
		return text, change(d, text)
	}}
}

func redrawn(kind rows.Kind, values ...string) maker {
	return maker{kind, func(d dice) (string, string) { return d.of(values...), d.of(values...) }}
}

func later(step time.Duration, most int) func(dice, time.Time) time.Time {
	return func(d dice, t time.Time) time.Time { return t.Add(step * time.Duration(d.between(1, most))) }
}

var noises = map[string]maker{
	"new amounts":       numbers(2, 100_000, func(d dice, _ int) int { return d.between(1, 100_000) }),
	"new small numbers": numbers(0, 10, func(d dice, _ int) int { return d.between(1, 10) }),
	"a few cents":       numbers(2, 100_000, func(d dice, n int) int { return n + d.signed(d.between(1, 9)) }),
	"cents in millions": numbers(2, 2_000_000_000, func(d dice, n int) int { return n + d.signed(d.between(1, 50)) }),
	"a few more":        numbers(0, 100, func(d dice, n int) int { return n + d.between(1, 9) }),
	"any factor":        numbers(2, 100_000, func(d dice, n int) int { return n * d.between(500, 1500) / 1000 }),
	"rounded jitter":    numbers(4, 1_000_000, func(d dice, n int) int { return (n + d.signed(d.between(0, 2000))) / 100 * 100 }),
	"fractions added": {rows.Number, func(d dice) (string, string) {
		n := d.between(1, 500)
		return fixed(n, 0), fixed(100*n+d.signed(d.between(1, 300)), 2)
	}},
	"new times":        moments(time.Second, func(d dice, _ time.Time) time.Time { return d.moment(time.Second) }),
	"new dates":        moments(day, func(d dice, _ time.Time) time.Time { return d.moment(day) }),
	"some seconds":     moments(time.Second, later(time.Second, 90)),
	"some hours":       moments(time.Minute, later(time.Hour, 12)),
	"some days":        moments(day, later(day, 30)),
	"seconds on dates": moments(day, later(time.Second, 1_000_000)),
	"new words":        texts(func(d dice, _ string) string { return d.word(3, 12) }),
	"words added":      texts(func(d dice, text string) string { return text + d.word(1, 6) }),
	"a mark added":     {rows.Text, func(d dice) (string, string) { text := d.word(8, 8); return text, text + "-" + d.word(1, 4) }},
	"typos": {rows.Text, func(d dice) (string, string) {
		text, at := d.word(8, 8), d.IntN(8)
		return text, text[:at] + d.of(d.word(1, 1), strings.ToUpper(d.word(1, 1)), "") + text[at+1:]
	}},
	"new statuses":    redrawn(rows.Text, "open", "paid", "sent", "lost", "held"),
	"skewed statuses": redrawn(rows.Text, "open", "open", "open", "open", "open", "open", "paid", "sent", "lost"),
	"flags":           redrawn(rows.Boolean, "true", "false"),
	"powers of ten":   redrawn(rows.Number, "1", "10", "100", "5", "50", "500", "0"),
}

func (m maker) pairs(d dice, n int) (pairs [][2]string) {
	for len(pairs) < n {
		if from, to := m.make(d); from != to {
			pairs = append(pairs, [2]string{from, to})
		}
	}
	return pairs
}

func seeds() uint64 {
	if os.Getenv("SQLPARITY_TEST_THOROUGH") != "" {
		return 200
	}
	return 3
}

func TestNoiseHasNoCause(t *testing.T) {
	for name, noise := range noises {
		for _, n := range []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 30, 100, 1000} {
			var wrong []string
			// Chance agreement is likeliest among few changes, which also cost least.
			for seed := range max(seeds(), uint64(60/n)) {
				wrong = append(wrong, judge(t, noise.kind, false, noise.pairs(dice{rand.New(rand.NewPCG(seed, uint64(n)))}, n))...)
			}
			if len(wrong) > 0 {
				t.Errorf("%d changes of %s: %d causes, such as %q", n, name, len(wrong), wrong[:min(len(wrong), 4)])
			}
		}
	}
}

func TestPlantedCausesAreCountedInPairsAndAmongNoise(t *testing.T) {
	type plant struct {
		kind rows.CauseKind
		maker
	}
	always := func(kind rows.Kind, value string, from maker) maker {
		return maker{kind, func(d dice) (string, string) { was, _ := from.make(d); return was, value }}
	}
	amounts := func(change func(units int) int) maker {
		return numbers(4, 9_000_000, func(_ dice, n int) int { return change(n) })
	}
	sydney, _ := rows.ParseZone("Australia/Sydney")
	for noise, plants := range map[string][]plant{
		"new amounts": {
			{rows.Rounded, amounts(func(n int) int { return (n + 50) / 100 * 100 })},
			{rows.Offset, amounts(func(n int) int { return n + 25_000 })},
			{rows.Scaled, amounts(func(n int) int { return n * 1000 })},
			{rows.Scaled, amounts(func(n int) int { return (n*119 + 50) / 100 })},
			{rows.FloatNoise, maker{rows.Number, func(d dice) (string, string) {
				x := d.Float64() * 1000
				return fmt.Sprint(x), fmt.Sprint(x * (1 + 1e-13))
			}}},
			{rows.BecameNull, always(rows.Number, "∅", noises["new amounts"])},
			{rows.BecameDefault, always(rows.Number, "0", noises["new amounts"])},
		},
		"new times": {
			{rows.TimeShift, moments(time.Microsecond, later(5*time.Hour+30*time.Minute, 1))},
			{rows.TimeShift, moments(time.Second, func(_ dice, t time.Time) time.Time { return t.Add(offsetAt(sydney, t)) })},
			{rows.TimeCut, moments(time.Microsecond, func(_ dice, t time.Time) time.Time { return t.Truncate(time.Second) })},
			{rows.DayMonthSwapped, maker{rows.Timestamp, func(d dice) (string, string) {
				a, b := d.between(1, 12), d.between(1, 12)
				return fmt.Sprintf("2024-%02d-%02d 08:15:00", a, b), fmt.Sprintf("2024-%02d-%02d 08:15:00", b, a)
			}}},
			{rows.BecameDefault, always(rows.Timestamp, "1900-01-01 00:00:00", noises["new times"])},
		},
		"new words": {
			{rows.TextCut, texts(func(_ dice, text string) string { return string([]rune(text)[:12]) })},
			{rows.Spaces, texts(func(d dice, text string) string { return text + strings.Repeat(" ", d.between(1, 4)) })},
			{rows.LetterCase, texts(func(_ dice, text string) string { return strings.ToUpper(text) })},
			{rows.WrongEncoding, texts(func(_ dice, text string) string { return strings.ReplaceAll(text, "é", "Ã©") })},
			{rows.LeadingZeros, maker{rows.Text, func(d dice) (string, string) { n := d.IntN(9999); return fmt.Sprintf("%06d", n), fmt.Sprint(n) }}},
			{rows.NullToEmpty, maker{rows.Text, func(dice) (string, string) { return "∅", "" }}},
			{rows.EmptyToNull, maker{rows.Text, func(dice) (string, string) { return "", "∅" }}},
			{rows.BecameNull, always(rows.Text, "∅", noises["new words"])},
			{rows.BecameDefault, always(rows.Text, "unknown", noises["new words"])},
			{rows.ValueMapped, maker{rows.Text, func(d dice) (string, string) {
				code := d.of("F", "M")
				return code, code + "-coded" + map[string]string{"F": "1", "M": "22"}[code]
			}}},
		},
	} {
		for i, first := range plants {
			for j, second := range plants[:i] {
				for seed := range min(seeds(), 20) {
					d := dice{rand.New(rand.NewPCG(seed, uint64(100*i+j)))}
					a, b := d.between(60, 200), d.between(60, 200)
					pairs := slices.Concat(first.pairs(d, a), second.pairs(d, b), noises[noise].pairs(d, int(seed%3)*70))
					got := judge(t, first.maker.kind, false, pairs)
					has := func(kind rows.CauseKind, n int) bool {
						return slices.ContainsFunc(got, func(line string) bool { return strings.HasPrefix(line, fmt.Sprint(kind, " ", n, " ")) })
					}
					if len(got) != 2 || !has(first.kind, a) || !has(second.kind, b) {
						t.Errorf("seed %d: %d of %s and %d of %s gave %q", seed, a, first.kind, b, second.kind, got)
					}
				}
			}
		}
	}
}
