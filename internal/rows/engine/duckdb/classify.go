//go:build cgo

package duckdb

import (
	"context"
	"errors"

	driver "github.com/duckdb/duckdb-go/v2"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/local"
)

// classifyFunction runs the Classifier that was set last. Its arguments are the label and the two values.
const classifyFunction = "sqlparity_classify"

// Classify replaces the engine's classifier, and returns the name of the SQL function that calls it.
func (e *Engine) Classify(classify local.Classifier) string {
	e.db.classifier.Store(&classify)
	return classifyFunction
}

// classifying takes whole vectors, and so copies no value.
type classifying struct {
	in     *instance
	config driver.ScalarFuncConfig
}

func (in *instance) registerClassify() error {
	varchar, err := driver.NewTypeInfo(driver.TYPE_VARCHAR)
	if err != nil {
		return err
	}
	config := driver.ScalarFuncConfig{InputTypeInfos: []driver.TypeInfo{varchar, varchar, varchar}, ResultTypeInfo: varchar, SpecialNullHandling: true}
	return driver.RegisterScalarUDF(in.conn, classifyFunction, &classifying{in, config})
}

func (f *classifying) Config() driver.ScalarFuncConfig { return f.config }

func (f *classifying) Executor() driver.ScalarFuncExecutor {
	return driver.ScalarFuncExecutor{ChunkContextExecutor: f.run}
}

func (f *classifying) run(_ context.Context, chunk *driver.ChunkIteratorState) (err error) {
	// A panic on one of DuckDB's threads would end the process.
	defer func() {
		if recover() != nil {
			err = errors.New(classifyFunction + " failed")
		}
	}()
	var inputs [3]driver.VectorView[string]
	for i := range inputs {
		vector, err := chunk.GetInputChunk().GetVector(i)
		if err != nil {
			return err
		}
		if inputs[i], err = driver.GetVectorView[string](vector); err != nil {
			return err
		}
	}
	output, err := driver.GetVectorWriter[string](chunk.GetResultVector())
	classify := *f.in.classifier.Load()
	for row := 0; row < output.Len() && err == nil; row++ {
		var values [3]rows.Value
		for i := range inputs {
			text, valid, err := inputs[i].GetValueBorrowed(row)
			if err != nil {
				return err
			}
			values[i] = rows.Value{Text: text, Null: !valid}
		}
		err = output.Set(row, classify(values[0].Text, values[1], values[2]))
	}
	return err
}
