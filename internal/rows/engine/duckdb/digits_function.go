//go:build cgo

package duckdb

/*
void sqlparity_digits(void *, void *, void *);
*/
import "C"

import (
	"errors"
	"fmt"
	"math"
	"unsafe"

	"github.com/duckdb/duckdb-go/v2/mapping"

	"github.com/sqlparity/sqlparity/internal/rows/exact"
	"github.com/sqlparity/sqlparity/internal/rows/totals"
)

// digitsFunction gives a DOUBLE's shortest digits as a DECIMAL, or 0 if it is outside the band of that scale.
// DuckDB's own cast rounds, and one through text costs ten times as much.
func digitsFunction(scale int) string { return fmt.Sprint("sqlparity_digits_", scale) }

func registerDigits(conn mapping.Connection) error {
	double := mapping.CreateLogicalType(mapping.TypeDouble)
	defer mapping.DestroyLogicalType(&double)
	for _, band := range totals.FloatBands {
		function, result := mapping.CreateScalarFunction(), mapping.CreateDecimalType(maxPrecision, uint8(band.Scale))
		mapping.ScalarFunctionSetName(function, digitsFunction(band.Scale))
		mapping.ScalarFunctionAddParameter(function, double)
		mapping.ScalarFunctionSetReturnType(function, result)
		mapping.ScalarFunctionSetFunction(function, C.sqlparity_digits)
		state := mapping.RegisterScalarFunction(conn, function)
		mapping.DestroyScalarFunction(&function)
		mapping.DestroyLogicalType(&result)
		if state == mapping.StateError {
			return errors.New("cannot register " + digitsFunction(band.Scale))
		}
	}
	return nil
}

//export sqlparity_digits
func sqlparity_digits(_, input, output unsafe.Pointer) {
	chunk, result := mapping.DataChunk{Ptr: input}, mapping.Vector{Ptr: output}
	vector, size, logical := mapping.DataChunkGetVector(chunk, 0), mapping.DataChunkGetSize(chunk), mapping.VectorGetColumnType(result)
	defer mapping.DestroyLogicalType(&logical)
	band := totals.FloatBands[0]
	for i := 1; band.Scale != int(mapping.DecimalScale(logical)); i++ {
		band = totals.FloatBands[i]
	}
	var valid []uint64
	if mask := mapping.VectorGetValidity(vector); mask != nil {
		valid = unsafe.Slice((*uint64)(mask), (size+63)/64)
	}
	into := unsafe.Slice((*[2]uint64)(mapping.VectorGetData(result)), size)
	for i, x := range unsafe.Slice((*float64)(mapping.VectorGetData(vector)), size) {
		into[i] = [2]uint64{}
		if magnitude := math.Abs(x); magnitude >= band.From && magnitude < band.Below && (valid == nil || valid[i/64]>>(i%64)&1 == 1) {
			into[i] = exact.Units(x, band.Scale)
		}
	}
}
