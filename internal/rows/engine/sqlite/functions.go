package sqlite

import (
	"database/sql/driver"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf16"

	sqlitedriver "modernc.org/sqlite"

	"github.com/sqlparity/sqlparity/internal/rows/engine"
	"github.com/sqlparity/sqlparity/internal/rows/exact"
)

// The functions give text as a blob of UTF-8, which has no collation and is not converted in a UTF-16 database.
// The first three take a value and the number of its column's class.
const (
	wireFunction   = "sqlparity_wire"
	encodeFunction = "sqlparity_encode"
	formFunction   = "sqlparity_form"
	concatFunction = "sqlparity_concat"
	hashFunction   = "sqlparity_hash"
	sumFunction    = "sqlparity_sum"
	totalFunction  = "sqlparity_total"
)

var errChanged = errors.New("a value is of another type than when its column was first read")

var withFunctions = sync.OnceValue(func() *sqlitedriver.Driver {
	d := &sqlitedriver.Driver{}
	scalar := func(name string, compute func(args []driver.Value) (driver.Value, error)) {
		d.MustRegisterFunction(name, &sqlitedriver.FunctionImpl{
			NArgs: -1, Deterministic: true, VolatileArgs: true,
			Scalar: func(_ *sqlitedriver.FunctionContext, args []driver.Value) (driver.Value, error) {
				if len(args) == 0 || slices.Contains(args, nil) {
					return nil, nil
				}
				return compute(args)
			},
		})
	}
	scalar(wireFunction, converting(func(_ engine.Type, wire string) string { return wire }))
	scalar(encodeFunction, converting(engine.Type.Encode))
	scalar(formFunction, converting(form))
	scalar(concatFunction, concat)
	scalar(hashFunction, func(args []driver.Value) (driver.Value, error) { return engine.HashOf(engine.DriverText(args[0])), nil })
	d.MustRegisterFunction(sumFunction, &sqlitedriver.FunctionImpl{
		NArgs: 1, Deterministic: true,
		MakeAggregate: func(sqlitedriver.FunctionContext) (sqlitedriver.AggregateFunction, error) { return &sum{}, nil },
	})
	d.MustRegisterFunction(totalFunction, &sqlitedriver.FunctionImpl{
		NArgs: 1, Deterministic: true,
		MakeAggregate: func(sqlitedriver.FunctionContext) (sqlitedriver.AggregateFunction, error) { return &total{}, nil },
	})
	return d
})

func converting(convert func(engine.Type, string) string) func([]driver.Value) (driver.Value, error) {
	return func(args []driver.Value) (driver.Value, error) {
		class, _ := args[len(args)-1].(int64)
		text, ok := wire(args[0], engine.Class(class))
		if !ok {
			return nil, errChanged
		}
		return []byte(convert(engine.Type{Class: engine.Class(class), Bits: 64}, text)), nil
	}
}

// form is a text that is equal for equal values, and sorts as they do.
func form(of engine.Type, wire string) string {
	if of.Class != engine.JSON {
		return of.Encode(wire)
	}
	if canonical, ok := exact.JSON(exact.QuoteNonFinite(wire)); ok {
		return canonical
	}
	// What is not JSON equals only itself.
	return "!" + wire
}

func concat(args []driver.Value) (driver.Value, error) {
	joined := make([]byte, 0, 256)
	for _, arg := range args {
		if bytes, ok := arg.([]byte); ok {
			joined = append(joined, bytes...)
		} else {
			joined = append(joined, engine.DriverText(arg)...)
		}
	}
	return joined, nil
}

// sum goes on where SQLite's own overflows.
type sum struct {
	total, term big.Int
	seen        bool
}

var errNoInteger = errors.New("only integers can be summed exactly")

func (s *sum) Step(_ *sqlitedriver.FunctionContext, args []driver.Value) error {
	switch term := args[0].(type) {
	case nil:
	case int64:
		s.total.Add(&s.total, s.term.SetInt64(term))
		s.seen = true
	case string:
		// An inner sum that outgrew 64 bits.
		if _, whole := s.term.SetString(term, 10); !whole {
			return errNoInteger
		}
		s.total.Add(&s.total, &s.term)
		s.seen = true
	default:
		return errNoInteger
	}
	return nil
}

func (*sum) WindowInverse(*sqlitedriver.FunctionContext, []driver.Value) error {
	return errors.ErrUnsupported
}

func (s *sum) WindowValue(*sqlitedriver.FunctionContext) (driver.Value, error) {
	switch {
	case !s.seen:
		return nil, nil
	case s.total.IsInt64():
		return s.total.Int64(), nil
	}
	return s.total.String(), nil
}

func (*sum) Final(*sqlitedriver.FunctionContext) {}

// total is a sum that also takes fractions, at more cost.
type total struct {
	sum
	exact exact.Sum
}

func (t *total) Step(_ *sqlitedriver.FunctionContext, args []driver.Value) error {
	term, ok := exact.ParseSum(engine.DriverText(args[0]))
	if !ok && args[0] != nil {
		return errChanged
	}
	t.exact = t.exact.Plus(term)
	return nil
}

func (t *total) WindowValue(*sqlitedriver.FunctionContext) (driver.Value, error) {
	return t.exact.Format(0), nil
}

// mixed is the Native of a column with values of unrelated storage classes, and stands for its class in calls of functions.
const mixed engine.Class = -1

// The marks keep 1, '1' and x'31' apart in a mixed column.
const (
	textMark = " ⟨text⟩"
	blobMark = " ⟨blob⟩"
)

func isMarked(text string) bool {
	return strings.HasSuffix(text, textMark) || strings.HasSuffix(text, blobMark)
}

var (
	uuid  = regexp.MustCompile(`^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`)
	clock = regexp.MustCompile(`^([01]\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d{1,9})?)?$`)
	truth = map[string]string{"1": "1", "true": "1", "t": "1", "0": "0", "false": "0", "f": "0"}
)

// wire gives the wire form of a value that is not NULL. It fails if the value is not one of the class.
func wire(value driver.Value, class engine.Class) (string, bool) {
	text, isText := value.(string)
	bytes, isBlob := value.([]byte)
	isNumber := !isText && !isBlob
	switch class {
	case mixed:
		return formatMixed(value), true
	case engine.Boolean:
		bit, ok := truth[strings.ToLower(engine.DriverText(value))]
		return bit, ok && !isBlob
	case engine.Integer, engine.Decimal:
		return digits(value), isNumber
	case engine.Float:
		return engine.DriverText(value), isNumber
	case engine.Binary:
		return hex.EncodeToString(bytes), isBlob
	case engine.UUID:
		return strings.ToLower(text), uuid.MatchString(text)
	case engine.JSON:
		// A column declared as JSON turns a document that is a number into one.
		spelled := engine.DriverText(value)
		return spelled, isText || isNumber && !strings.HasSuffix(spelled, "Infinity")
	case engine.Time:
		if len(text) == len("15:04") {
			text += ":00"
		}
		return text, clock.MatchString(text)
	case engine.Date:
		moment, ok := momentOf(value)
		return text, ok && !moment.HasTime
	case engine.Timestamp, engine.ZonedTimestamp:
		moment, ok := momentOf(value)
		return moment.Time.UTC().Format(time.DateTime + ".999999999"), ok
	default:
		return engine.DriverText(value), true
	}
}

// digits spells a number. A REAL stands for its shortest digits, or for its exact value if it is whole.
func digits(value driver.Value) string {
	switch x, isReal := value.(float64); {
	case !isReal || math.IsInf(x, 0):
		return engine.DriverText(value)
	case x == 0:
		return "0"
	case x == math.Trunc(x):
		return strconv.FormatFloat(x, 'f', 0, 64)
	default:
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
}

func momentOf(value driver.Value) (exact.Moment, bool) {
	text, _ := value.(string)
	moment, ok := exact.ParseMoment(text)
	year := moment.Time.UTC().Year()
	return moment, ok && year >= 1 && year <= 9999
}

// formatMixed gives no two unequal values the same text.
func formatMixed(value driver.Value) string {
	switch value := value.(type) {
	case []byte:
		return hex.EncodeToString(value) + blobMark
	case string:
		if number, ok := exact.ParseNumber(value); ok && number.String() == value || strings.TrimPrefix(value, "-") == "Infinity" || isMarked(value) {
			return value + textMark
		}
		return value
	}
	return digits(value)
}

// fromUTF16 gives text that is not valid UTF-8 for bytes that are not valid UTF-16.
func fromUTF16(bytes []byte, encoding string) string {
	var order binary.ByteOrder = binary.LittleEndian
	if strings.HasSuffix(encoding, "be") {
		order = binary.BigEndian
	}
	units := make([]uint16, len(bytes)/2)
	for i := range units {
		units[i] = order.Uint16(bytes[2*i:])
	}
	runes := utf16.Decode(units)
	if len(bytes)%2 != 0 || !slices.Equal(utf16.Encode(runes), units) {
		return "\xff"
	}
	return string(runes)
}
