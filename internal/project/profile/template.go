package profile

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/ardanlabs/jinja"
	"github.com/joho/godotenv"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/location"
	"github.com/sqlparity/sqlparity/internal/option"
)

// Environment is the variables that a project's templates can read.
type Environment map[string]string

// ReadEnvironment returns the process's variables, and those of the file .env in a folder, if it has one.
func ReadEnvironment(dir string) (process, file Environment, err error) {
	process = Environment{}
	for _, pair := range os.Environ() {
		name, value, _ := strings.Cut(pair, "=")
		process[name] = value
	}
	path := filepath.Join(dir, ".env")
	// A folder of that name is a virtual environment.
	if !location.Exists(path) || location.IsFolder(path) {
		return process, Environment{}, nil
	}
	text, err := readText(path)
	if err != nil {
		return nil, nil, err
	}
	if file, err = godotenv.Unmarshal(text); err != nil {
		return nil, nil, fault.New(fault.ConfigInvalid, "%s is malformed; write each line as NAME=VALUE", path)
	}
	return process, file, nil
}

func needs(variable string) error {
	return fault.New(fault.ConfigInvalid, "needs the environment variable %s; set it", variable)
}

var variableName = regexp.MustCompile(`^\w{1,100}$`)

// render fills a template. unset says whether a variable with no value and no default is an error.
func (e Environment) render(text string, unset func(name string) error) (rendered string, failure error) {
	if !strings.Contains(text, "{") {
		return text, nil
	}
	lookUp := func(values Environment, absent func(string) error) jinja.Value {
		return jinja.NewCallable("env_var", func(args []jinja.Value, named map[string]jinja.Value) (jinja.Value, error) {
			if len(args) == 0 || !args[0].IsString() || !variableName.MatchString(args[0].AsString()) {
				return jinja.None(), errors.ErrUnsupported
			}
			if value, set := values[args[0].AsString()]; set {
				return jinja.NewString(value), nil
			}
			if value, given := named["default"]; given {
				return value, nil
			}
			if len(args) > 1 {
				return args[1], nil
			}
			failure = absent(args[0].AsString())
			return jinja.None(), failure
		})
	}
	scope := map[string]jinja.Value{
		"env_var": lookUp(e, unset),
		"var": lookUp(nil, func(name string) error {
			return fault.New(fault.ConfigInvalid, "reads the variable %s, which only the project's own tool is given; give it a default, or use env_var", name)
		}),
		"user": jinja.NewCallable("user", func([]jinja.Value, map[string]jinja.Value) (jinja.Value, error) {
			return jinja.NewString(cmp.Or(e["LOGNAME"], e["USER"], e["USERNAME"])), nil
		}),
	}
	// These tell dbt a value's type, and here all are read from text.
	for _, filter := range []string{"as_text", "as_number", "as_bool", "as_native"} {
		scope[filter] = jinja.NewCallable(filter, func(args []jinja.Value, _ map[string]jinja.Value) (jinja.Value, error) {
			return append(args, jinja.None())[0], nil
		})
	}
	template, err := jinja.Compile(text)
	if err == nil {
		rendered, err = template.RenderValues(scope)
	}
	if err != nil {
		return "", cmp.Or(failure, fault.New(fault.ConfigInvalid,
			"has Jinja that is malformed, or calls something other than env_var, var and the usual filters; correct it, or give the database with %s", option.DB))
	}
	return rendered, nil
}
