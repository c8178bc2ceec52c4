package datafile

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/exact"
)

// Column is a column of a Spool. Its type depends on the column it is compared with.
type Column struct {
	Name string
	// place is its position in the file, from 1.
	place   int
	origins origin
	profile profile
	// ofFolders is set if only the names of folders give its values.
	ofFolders bool
}

func (c *Column) observe(value cell) {
	c.origins |= value.origin
	switch value.origin {
	case null:
	case bare, typed:
		// The zero of month=01 is there to sort the folders.
		if c.ofFolders && len(value.text) == 2 && countDigits(value.text) == 2 {
			value.text = strings.TrimPrefix(value.text, "0")
		}
		c.profile.observe(value)
	case excelText, jsonString:
		c.profile.observeString(value.text)
	default:
		c.profile.traits |= text
	}
}

// Typed is a column with its type, and how its text becomes that type.
type Typed struct {
	rows.Column
	// Exponents is set if numbers may be written like 1e-7.
	Exponents bool
	// Quote is set if each text is to become a JSON string.
	Quote bool
}

func (c *Column) as(name string, kind rows.Kind, inferred bool) Typed {
	column := rows.Column{Name: c.Name, Type: name, Kind: kind, Inferred: inferred}
	if kind == rows.Text {
		column.SomeNumbers = c.profile.has(finite)
		if _, column.Spells = c.profile.fit(true); column.Spells == rows.Text && c.profile.only(date|clock|zoned|nanoseconds|beyondNanoseconds) {
			column.Spells = rows.Timestamp
		}
	}
	return Typed{Column: column, Exponents: c.profile.has(exponent)}
}

// asText leaves the column as text.
func (c *Column) asText() Typed { return c.as(varchar, rows.Text, true) }

// Alone types a column that has no partner.
func (c *Column) Alone() Typed {
	switch {
	case c.origins&document != 0:
		return c.as("JSON", rows.JSON, true)
	case c.origins&(excelText|jsonString) != 0:
		return c.as(varchar, rows.Text, false)
	}
	name, kind := c.profile.fit(c.origins == typed)
	if kind == rows.Text && c.origins == typed && c.profile.only(numeric) {
		// No number type holds these numbers, but JSON compares them by value.
		return c.as("JSON", rows.JSON, true)
	}
	return c.as(name, kind, c.origins != typed)
}

// beside types a column by its own values and those of its partner in another spool.
func (c *Column) beside(other *Column) Typed {
	const open = bare | typed
	origins := c.origins | other.origins
	both := c.profile.merged(other.profile)
	name, kind := both.fit(origins&typed != 0)
	// Strings are all that some formats have for a date. Two columns of them stay text.
	if origins&^open != 0 && (origins&open == 0 || family(kind) != rows.Timestamp) {
		return c.against(other.Alone().Column)
	}
	if kind == rows.Text && c.origins == typed {
		return c.against(other.Alone().Column)
	}
	return c.as(name, kind, true)
}

// against types a column whose partner already has a type. Where the two types
// differ, the values still compare by value.
func (c *Column) against(other rows.Column) Typed {
	own := c.Alone()
	if c.origins == bare {
		own.Type, own.Kind = c.profile.fit(other.Kind == rows.Number || other.Kind == rows.Time)
	}
	// Left as text, a filter would order these strings by their spelling and the other side by time.
	if name, kind := c.profile.fit(false); family(kind) == rows.Timestamp && family(other.Kind) == rows.Timestamp {
		return c.as(name, kind, true)
	}
	related := family(own.Kind) == family(other.Kind)
	switch {
	case c.origins == null:
		return c.as(other.Type, other.Kind, true)
	case c.origins == jsonString && other.Kind == rows.JSON:
		quoted := c.as("JSON", rows.JSON, true)
		quoted.Quote = true
		return quoted
	case c.origins == bare && !related && (own.Kind != rows.Boolean || other.Kind != rows.Number):
		return c.asText()
	case own.Kind == rows.Number && (other.Type == "DOUBLE" || other.Type == "FLOAT") && !c.profile.has(beyondDouble):
		return c.as("DOUBLE", other.Kind, true)
	case own.Kind == rows.Text && !own.Inferred:
		// These files have only text for a date or a UUID, but they do have numbers and booleans.
		own.Inferred = other.Kind != rows.Number && other.Kind != rows.Boolean
	default:
		own.Inferred = own.Inferred || related
	}
	return own
}

func family(kind rows.Kind) rows.Kind {
	if kind == rows.Date || kind == rows.ZonedTimestamp {
		return rows.Timestamp
	}
	return kind
}

// untyped reports whether the file says nothing of the column's type, as CSV never does.
func (c *Column) untyped() bool { return c.origins&^bare == 0 }

// trait is something that at least one value of a column showed.
type trait uint16

const (
	text trait = 1 << iota
	boolean
	finite
	nonFinite
	exponent
	// codeLike is a number such as 12E3, which could as well be a product code.
	codeLike
	beyondDouble
	date
	clock
	zoned
	timeOfDay
	nanoseconds
	// beyondNanoseconds is a year that 64 bits of nanoseconds cannot reach.
	beyondNanoseconds

	numeric = finite | nonFinite | exponent | codeLike | beyondDouble
)

// profile sums up every value of a column, to find a type that holds them all.
type profile struct {
	traits trait
	// writtenScale counts trailing zeros too, so that 12.50 is shown as it was written.
	whole, scale, writtenScale int
	// firstText is the first value that made the column text.
	firstText string
}

func (p *profile) observe(c cell) {
	if (!p.has(text) || !p.has(finite)) && !p.observeCommon(c.text) {
		p.observeAny(c)
	}
}

func (p *profile) observeAny(c cell) {
	if number, ok := exact.ParseNumber(c.text); ok {
		p.observeNumber(c, number)
	} else if p.has(text) {
		return
	} else if isBoolean(c.text) {
		p.traits |= boolean
	} else if moment, ok := exact.ParseMoment(c.text); ok {
		p.observeMoment(moment)
	} else if timeOfDayForm.MatchString(c.text) {
		p.traits |= timeOfDay
	} else if _, ok := exact.NonFinite(c.text); ok {
		p.traits |= nonFinite
	} else {
		p.traits, p.firstText = p.traits|text, strings.Clone(c.text)
	}
}

func isBoolean(value string) bool {
	switch value {
	case "true", "false", "TRUE", "FALSE", "True", "False":
		return true
	}
	return false
}

var timeOfDayForm = regexp.MustCompile(`^(?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d{1,6})?)?$`)

// observeString is for text that its file calls text, which can be a moment and nothing else.
func (p *profile) observeString(value string) {
	if p.has(text) {
		return
	}
	if moment, ok := exact.ParseMoment(value); ok {
		p.observeMoment(moment)
	} else {
		p.traits, p.firstText = p.traits|text, value
	}
}

func (p *profile) observeNumber(c cell, number exact.Number) {
	p.traits |= finite
	p.whole, p.scale = max(p.whole, number.WholeDigits()), max(p.scale, number.Scale())
	if strings.ContainsAny(c.text, "eE") {
		p.traits |= exponent
		if c.origin == bare && !strings.ContainsAny(c.text[1:], ".+-") {
			p.traits |= codeLike
		}
	} else {
		_, fraction, _ := strings.Cut(c.text, ".")
		p.writtenScale = max(p.writtenScale, len(fraction))
		// Past 2^53 the digits that spell a float are not its exact value.
		if number.WholeDigits() > doubleDigits {
			p.traits |= beyondDouble
		}
	}
	if p.traits&beyondDouble == 0 && !number.FitsDouble() {
		p.traits |= beyondDouble
	}
}

func (p *profile) observeMoment(moment exact.Moment) {
	switch {
	case moment.Zoned:
		p.traits |= zoned
	case moment.HasTime:
		p.traits |= clock
	default:
		p.traits |= date
	}
	if moment.FractionDigits > 6 {
		p.traits |= nanoseconds
	}
	if year := moment.Time.Year(); year < 1678 || year > 2261 {
		p.traits |= beyondNanoseconds
	}
}

func (p *profile) merged(other profile) profile {
	return profile{
		traits: p.traits | other.traits,
		whole:  max(p.whole, other.whole), scale: max(p.scale, other.scale), writtenScale: max(p.writtenScale, other.writtenScale),
	}
}

func (p *profile) has(traits trait) bool  { return p.traits&traits != 0 }
func (p *profile) only(traits trait) bool { return p.traits != 0 && p.traits&^traits == 0 }

const varchar = "VARCHAR"

// fit returns a type that holds every value without loss. Where a type is
// expected, spellings that could also be words, codes or durations count as numbers and times.
func (p *profile) fit(typeExpected bool) (string, rows.Kind) {
	switch {
	case p.only(boolean):
		return "BOOLEAN", rows.Boolean
	case p.only(numeric) && (typeExpected || p.has(finite) && !p.has(codeLike)):
		return p.fitNumber()
	case p.only(timeOfDay) && typeExpected:
		return "TIME", rows.Time
	case p.only(date | beyondNanoseconds):
		return "DATE", rows.Date
	case p.only(date | clock | beyondNanoseconds):
		return "TIMESTAMP", rows.Timestamp
	case p.only(date | clock | nanoseconds):
		return "TIMESTAMP_NS", rows.Timestamp
	case p.only(zoned | beyondNanoseconds):
		return "TIMESTAMP WITH TIME ZONE", rows.ZonedTimestamp
	case p.only(zoned | nanoseconds):
		return "TIMESTAMPTZ_NS", rows.ZonedTimestamp
	}
	return varchar, rows.Text
}

func (p *profile) fitNumber() (string, rows.Kind) {
	const maxPrecision, int64Digits, floatLikeScale = 38, 18, 10
	scale := max(p.scale, min(p.writtenScale, maxPrecision-p.whole))
	fitsDecimal := !p.has(nonFinite) && p.whole+scale <= maxPrecision
	switch {
	case !p.has(beyondDouble) && (!fitsDecimal || p.has(exponent) || p.scale >= floatLikeScale):
		return "DOUBLE", rows.Number
	case !fitsDecimal:
		return varchar, rows.Text
	case scale == 0 && p.whole <= int64Digits:
		return "BIGINT", rows.Number
	}
	return fmt.Sprintf("DECIMAL(%d,%d)", max(p.whole+scale, 1), scale), rows.Number
}

// observeCommon takes the commonest spellings of numbers and moments, with the same
// outcome as observeAny at a fraction of its cost. It reports whether it knew the spelling.
func (p *profile) observeCommon(value string) bool {
	if p.has(text) && value != "" && value[0] > '9' {
		// Only a number could tell more.
		return true
	}
	if len(value) >= len(time.DateOnly) && value[4] == '-' {
		return !p.has(text) && p.observeCommonMoment(value)
	}
	return p.observeDecimal(value)
}

// observeDecimal takes a number with digits before any point, and no exponent.
func (p *profile) observeDecimal(value string) bool {
	if value != "" && value[0] == '-' {
		value = value[1:]
	}
	point := countDigits(value)
	if point == 0 || point > 1 && value[0] == '0' {
		return false
	}
	whole, scale, written, needed := point, 0, 0, point
	if value[0] == '0' {
		whole = 0
	}
	if point < len(value) {
		fraction := value[point+1:]
		if written = len(fraction); value[point] != '.' || written == 0 || countDigits(fraction) < written {
			return false
		}
		for scale = written; scale > 0 && fraction[scale-1] == '0'; {
			scale--
		}
		if scale > 0 {
			needed += 1 + scale
		}
	}
	p.traits |= finite
	p.whole, p.scale, p.writtenScale = max(p.whole, whole), max(p.scale, scale), max(p.writtenScale, written)
	if whole+scale > doubleDigits && !p.has(beyondDouble) && (whole > doubleDigits || !isShortestDouble(value[:needed])) {
		p.traits |= beyondDouble
	}
	return true
}

// doubleDigits is how many digits a float64 always keeps.
const doubleDigits = 15

// isShortestDouble reports whether a decimal with no needless zero is the shortest spelling of a float64.
func isShortestDouble(decimal string) bool {
	var buffer [32]byte
	value, err := strconv.ParseFloat(decimal, 64)
	return err == nil && string(strconv.AppendFloat(buffer[:0], value, 'f', -1, 64)) == decimal
}

func countDigits(value string) int {
	for i := range len(value) {
		if value[i]-'0' > 9 {
			return i
		}
	}
	return len(value)
}

// observeCommonMoment takes a date of the years 1700 to 2199, alone or with a time to the second or microsecond.
func (p *profile) observeCommonMoment(value string) bool {
	within := func(at, least, most int) bool {
		tens, units := value[at]-'0', value[at+1]-'0'
		return tens <= 9 && units <= 9 && least <= int(tens*10+units) && int(tens*10+units) <= most
	}
	if !within(0, 17, 21) || !within(2, 0, 99) || !within(5, 1, 12) || value[7] != '-' {
		return false
	}
	// A leap day is left to the general reader.
	days := [...]int{1: 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}
	if !within(8, 1, days[(value[5]-'0')*10+value[6]-'0']) {
		return false
	}
	if len(value) == len(time.DateOnly) {
		p.traits |= date
		return true
	}
	if len(value) < len(time.DateTime) || value[10] != ' ' && value[10] != 'T' ||
		!within(11, 0, 23) || value[13] != ':' || !within(14, 0, 59) || value[16] != ':' || !within(17, 0, 59) {
		return false
	}
	if rest := value[len(time.DateTime):]; rest != "" && (rest[0] != '.' || len(rest) < 2 || len(rest) > 7 || countDigits(rest[1:]) < len(rest)-1) {
		return false
	}
	p.traits |= clock
	return true
}
