package repair

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/engine"
	"github.com/sqlparity/sqlparity/internal/rows/exact"
	"github.com/sqlparity/sqlparity/internal/rows/local"
)

// operand is an expression for the text of a value, and the column whose type it has.
type operand struct {
	sql  string
	from rows.Column
	// isNew is set for the source's value, which the column's rules apply to.
	isNew bool
}

func (t *table) sourceOf(c *column) operand {
	if c.source.SQL == "" {
		return null
	}
	return operand{t.text(c, c.source), c.source.Column, true}
}

func (t *table) oldOf(c *column) operand { return operand{t.text(c, c.old), c.old.Column, false} }

func (t *table) text(c *column, field local.Field) string {
	if c.IsNested() && field.Kind == rows.Nested {
		return t.diff.Engine.Leaves(field)
	}
	return t.diff.Engine.FormatValue(field)
}

// literal fails unless the column would hold a value that matches.
func (t *table) literal(c *column, of operand, given rows.Value) (string, bool) {
	if !of.isNew || !c.rules.Rewrites() && c.rules.Within == 0 {
		return t.ownLiteral(c, of, given)
	}
	for _, value := range c.rules.StandIns(given) {
		as := of
		if value != given && c.rules.Map != nil {
			as.from = rows.Column{Type: "VARCHAR", Kind: rows.Text}
			if c.IsNumber() {
				value = rows.Bit(value)
			}
		}
		if literal, ok := t.ownLiteral(c, as, value); ok {
			return literal, true
		}
	}
	return "", false
}

func (t *table) ownLiteral(c *column, of operand, given rows.Value) (string, bool) {
	if given.Null {
		return "NULL", !c.NotNull || !of.isNew
	}
	from, to := typeOf(of.from), c.Type
	var rules rows.NumericMatch
	if of.isNew {
		rules = c.rules
	}
	if t.Script.Loose {
		to.Digits = 0
		if c.AnyType {
			to = loosely(from)
		}
	}
	for _, text := range acceptable(given.Text, from, to, rules) {
		value, ok := convert(text, from, to)
		if !ok && t.Script.Loose {
			value, ok = convert(text, from, loosely(from))
		}
		if !ok {
			continue
		}
		if literal, ok := t.Script.Literal(c.TargetColumn, value); ok {
			return literal, true
		}
	}
	return "", false
}

// loosely is the type of a value in a column that takes any.
func loosely(from engine.Type) engine.Type {
	if from.Is(engine.Unknown, engine.List) {
		return engine.Type{Class: engine.Text}
	}
	return engine.Type{Class: from.Class, Bits: 64}
}

// typeOf is as much of a column's type as tells how to read its text.
func typeOf(column rows.Column) engine.Type {
	switch name := column.EffectiveType(); {
	case name == "BLOB":
		return engine.Type{Class: engine.Binary}
	// A file's float is exactly what its digits say.
	case name == "DOUBLE" && !column.Inferred:
		return engine.Type{Class: engine.Float, Bits: 64}
	case name == "FLOAT":
		return engine.Type{Class: engine.Float, Bits: 32}
	}
	return engine.Type{Class: classes[column.Kind]}
}

var classes = map[rows.Kind]engine.Class{
	rows.Text: engine.Text, rows.Number: engine.Decimal, rows.Boolean: engine.Boolean, rows.JSON: engine.JSON, rows.Nested: engine.List,
	rows.Date: engine.Date, rows.Time: engine.Time, rows.Timestamp: engine.Timestamp, rows.ZonedTimestamp: engine.ZonedTimestamp,
}

// acceptable lists the texts that may stand for a value: its own, and then those that the rules take for it.
func acceptable(text string, from, to engine.Type, rules rows.NumericMatch) []string {
	texts := []string{text}
	number, isNumber := exact.ParseNumber(text)
	if !isNumber || !to.IsNumber() || rules.Decimals == nil && rules.Tolerance == nil {
		return texts
	}
	nearest := number.Round(to.Scale)
	if x, err := strconv.ParseFloat(text, to.Bits); to.Is(engine.Float) && err == nil {
		nearest, _ = exact.ParseNumber(strconv.FormatFloat(x, 'e', -1, map[bool]int{true: 64, false: to.Bits}[from.Is(engine.Float)]))
	}
	if limit := rules.Tolerance; limit != nil && (limit.Relative && exact.WithinPercent(number, nearest, limit.Amount) || !limit.Relative && exact.Within(number, nearest, limit.Amount)) {
		return append(texts, nearest.String())
	}
	if rules.Decimals == nil {
		return texts
	}
	rounded := number.Round(*rules.Decimals)
	if nearest.Round(*rules.Decimals) == rounded {
		texts = append(texts, nearest.String())
	}
	return append(texts, rounded.String())
}

var (
	truths    = map[string]string{"true": "1", "t": "1", "1": "1", "false": "0", "f": "0", "0": "0"}
	uuidText  = regexp.MustCompile(`^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`)
	clockText = regexp.MustCompile(`^-?\d{2,3}:\d\d(:\d\d(\.\d+)?)?([+-]\d\d(:\d\d){0,2})?$`)
	// oddMoment is what engines have beyond the calendar: infinities, far years, zero days and picoseconds.
	oddMoment = regexp.MustCompile(`^(-?infinity|\d{4,7}-\d\d-\d\d( \(BC\))?( \d\d:\d\d:\d\d(\.\d+)?)?)$`)
)

// convert reads text as the value of a type that equals it by the row rules. It fails if there is none.
func convert(text string, from, to engine.Type) (value engine.Value, ok bool) {
	value.Class, ok = to.Class, true
	switch to.Class {
	case engine.Boolean:
		value.Text, ok = truths[withoutZeros(strings.ToLower(text))]
	case engine.Integer, engine.Decimal:
		value.Text, ok = toExact(text, from, to)
	case engine.Float:
		value.Text, ok = toFloat(text, from, to)
	case engine.Text, engine.Interval:
		if value.Text = text; from.Is(engine.Binary) {
			value.Text = unescape(text)
		}
		ok = utf8.ValidString(value.Text)
	case engine.Binary:
		if from.Is(engine.Binary) {
			text = unescape(text)
		}
		value.Text = hex.EncodeToString([]byte(text))
	case engine.UUID:
		value.Text, ok = strings.ToLower(text), uuidText.MatchString(text)
	case engine.Date, engine.Timestamp, engine.ZonedTimestamp:
		value.Text, ok = toMoment(text, to)
	case engine.Time, engine.ZonedTime:
		if len(text) == len("15:04") {
			text += ":00"
		}
		value.Text, ok = to.Encode(text), clockText.MatchString(text) && strings.ContainsAny(text[1:], "+-") == to.Is(engine.ZonedTime)
	case engine.JSON:
		if value.Text = text; !from.Is(engine.JSON) && !json.Valid([]byte(text)) {
			value.Text = exact.Marshal(text)
		}
	case engine.List, engine.Struct, engine.Map:
		return toNested(json.RawMessage(text), to)
	default:
		ok = false
	}
	return value, ok
}

func withoutZeros(text string) string {
	if number, ok := exact.ParseNumber(text); ok {
		return number.String()
	}
	return text
}

// unescape gives the bytes that the embedded engine spells with \xFF.
func unescape(text string) string {
	bytes := make([]byte, 0, len(text))
	for len(text) > 0 {
		if code, escaped := strings.CutPrefix(text, `\x`); escaped && len(code) >= 2 {
			bytes, _ = hex.AppendDecode(bytes, []byte(code[:2]))
			text = code[2:]
		} else {
			bytes, text = append(bytes, text[0]), text[1:]
		}
	}
	return string(bytes)
}

// digitsOf is the exact number that a float stands for: its shortest digits, or its own value if it is whole.
func digitsOf(x float64, bits int) string {
	if x == math.Trunc(x) {
		return withoutZeros(strconv.FormatFloat(x, 'f', 0, 64))
	}
	return withoutZeros(strconv.FormatFloat(x, 'e', -1, bits))
}

func toExact(text string, from, to engine.Type) (string, bool) {
	if name, is := exact.NonFinite(text); is {
		return name, to.Is(engine.Decimal)
	}
	if from.Is(engine.Boolean) {
		text = truths[text]
	} else if x, err := strconv.ParseFloat(text, 64); from.Is(engine.Float) && err == nil {
		text = digitsOf(x, from.Bits)
	}
	number, ok := exact.ParseNumber(text)
	if to.Is(engine.Integer) {
		return number.String(), ok && number.Scale() == 0
	}
	return number.String(), ok && (to.Digits == 0 || number.Scale() <= to.Scale && number.WholeDigits() <= to.Digits-to.Scale)
}

func toFloat(text string, from, to engine.Type) (string, bool) {
	if name, is := exact.NonFinite(text); is {
		return name, true
	}
	if from.Is(engine.Boolean) {
		text = truths[text]
	}
	number, ok := exact.ParseNumber(text)
	x, err := strconv.ParseFloat(text, to.Bits)
	wide, _ := strconv.ParseFloat(text, 64)
	equal := x == wide
	if !from.Is(engine.Float) {
		equal = digitsOf(x, to.Bits) == number.String() || from.Is(engine.Unknown) || x == wide && number.FitsDouble()
	}
	return strconv.FormatFloat(x, 'g', -1, 64), ok && err == nil && equal
}

func toMoment(text string, to engine.Type) (string, bool) {
	if moment, ok := exact.ParseMoment(text); ok {
		text = moment.Time.UTC().Format(time.DateTime + ".999999999")
	} else if text = strings.TrimSuffix(strings.TrimSuffix(text, "Z"), "+00"); !oddMoment.MatchString(text) {
		return "", false
	}
	if !to.Is(engine.Date) {
		return text, true
	}
	text = strings.TrimSuffix(text, " 00:00:00")
	return text, !strings.Contains(text, ":")
}

// toNested reads JSON, in which a leaf may be a string whatever its type.
func toNested(document json.RawMessage, to engine.Type) (value engine.Value, ok bool) {
	items, ok := itemsOf(document, to)
	value = engine.Value{Class: to.Class, Items: make([]engine.Value, len(items))}
	for i := 0; i < len(items) && ok; i++ {
		member, item := to.Members[i%len(to.Members)].Type, items[i]
		text, from := string(item), engine.Type{}
		if json.Unmarshal(item, &text) == nil && member.Is(engine.Binary, engine.JSON) {
			from = member
		}
		switch {
		case string(item) == "null":
			value.Items[i].Null = true
		case item[0] == '[' && to.Is(engine.List) && !member.IsNested() && !member.Is(engine.JSON):
			// PostgreSQL's arrays have any number of dimensions.
			value.Items[i], ok = toNested(item, to)
		default:
			value.Items[i], ok = convert(text, from, member)
		}
	}
	return value, ok
}

// itemsOf lists a document's members in the order of engine.Value.Items.
func itemsOf(document json.RawMessage, of engine.Type) (items []json.RawMessage, ok bool) {
	if of.Is(engine.List) {
		err := json.Unmarshal(document, &items)
		return items, err == nil && items != nil
	}
	decoder := json.NewDecoder(bytes.NewReader(document))
	if opening, _ := decoder.Token(); opening != json.Delim('{') || !json.Valid(document) {
		return nil, false
	}
	fields := map[string]json.RawMessage{}
	for decoder.More() {
		token, _ := decoder.Token()
		name, _ := token.(string)
		var item json.RawMessage
		_ = decoder.Decode(&item)
		items, fields[strings.ToLower(name)] = append(items, json.RawMessage(exact.Marshal(name)), item), item
	}
	if of.Is(engine.Map) {
		return items, true
	}
	items = nil
	for _, member := range of.Members {
		items = append(items, fields[strings.ToLower(member.Name)])
	}
	return items, len(fields) == len(items) && !slices.ContainsFunc(items, func(item json.RawMessage) bool { return item == nil })
}
