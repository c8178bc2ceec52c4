package rows

import (
	"strings"
	"testing"

	"github.com/sqlparity/sqlparity/internal/fault"
)

func TestRuleNamesItsColumns(t *testing.T) {
	for text, want := range map[string]string{
		"trim": "", " TRIM ": "", "map:a=trim": "", "trim=trim": "trim", "a=b=trim": "a=b", "a,b = round:2": "a,b", "t:0=within:1d": "t:0",
		`"map:x"=trim`: `"map:x"`, `"a=trim:"=trim`: `"a=trim:"`, "zone=zone:+05:30": "zone", "x=source-map:a=map:b": "x",
	} {
		if rule, err := ParseRule(text); err != nil || rule.Columns != want {
			t.Errorf("%q gives the columns %q and %v, want %q", text, rule.Columns, err, want)
		}
	}
}

func TestSeveralRulesInOneText(t *testing.T) {
	for text, want := range map[string]string{
		"seen=zone:+02:00,truncate:1s":          "seen=zone:+02:00|seen=truncate:1s",
		"trim, ignore-case,map:a=b,c=d":         "trim|ignore-case|map:a=b,c=d",
		"a,round=normalize:spaces,unicode,trim": "a,round=normalize:spaces,unicode|a,round=trim",
		"a=map:x=y,zone=z":                      "a=map:x=y,zone=z",
		"trim,round=trim":                       "trim,round=trim",
	} {
		if got := strings.Join(splitRules(text), "|"); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestRulesThatCannotBeRead(t *testing.T) {
	for _, text := range []string{
		"", "trimm", "=trim", "a=", "trim:1", "round", "round:-1", "round:401", "truncate:1", "truncate:0s", "within:-2s", "within:", "normalize:case",
		"zone:", "zone:Local", "zone:localtime", "zone:Mars/Olympus", "zone:../UTC", "zone:+25:00", "source-trim",
		"map:", "map:a", "map:a=", "map:a=b,", "map:a=b=c", "map:a=1,a=2", `map:"a=b`, "map:1=2,2=1", "source-map:a=b", "map:a=\x00", "map:a=\xff",
	} {
		if _, err := ParseRule(text); err == nil || fault.From(err).State != fault.Usage {
			t.Errorf("%q gives %v", text, err)
		}
	}
}

func TestMapValuesCanBeQuoted(t *testing.T) {
	for _, value := range []Value{{Null: true}, {}, {Text: "null"}, {Text: " a"}, {Text: `"a",b='c'`}, {Text: "é\n"}, {Text: "-1.5"}} {
		rule, err := ParseRule("v=map:" + QuoteMapValue(value) + "=x")
		if err != nil || rule.only.Map.From[0] != value {
			t.Errorf("%+v does not come back: %v", value, err)
		}
	}
}
