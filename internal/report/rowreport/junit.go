package rowreport

import (
	"encoding/xml"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/report"
	"github.com/sqlparity/sqlparity/internal/tablediff"
)

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suite struct {
		junitCounts
		Cases []junitCase `xml:"testcase"`
	} `xml:"testsuite"`
}

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Type    string `xml:"type,attr"`
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// DataJUnit has a test for each table. One that differs by more than it may fails, and what was not compared is an error.
func DataJUnit(result *tablediff.DataResult, namer fault.Namer) string {
	d := dataSummary{result}
	var all junitSuites
	suite := &all.Suite
	for _, table := range d.Tables {
		suite.Cases = append(suite.Cases, d.junitCase(table, namer))
	}
	if len(d.Gaps) > 0 {
		gaps := &junitProblem{string(tablediff.TableIncomplete), d.Gaps[0], strings.Join(d.Gaps, "\n")}
		suite.Cases = append(suite.Cases, junitCase{Name: "everything in scope was compared", Error: gaps})
	}
	for i, test := range suite.Cases {
		suite.Cases[i].Class = "sqlparity"
		if test.Failure != nil {
			suite.Failures++
		} else if test.Error != nil {
			suite.Errors++
		}
	}
	suite.Name, suite.Tests = d.Source+" and "+d.Target, len(suite.Cases)
	all.junitCounts = junitCounts{"sqlparity", suite.Tests, suite.Failures, suite.Errors}
	text, _ := xml.MarshalIndent(all, "", "  ")
	return xml.Header + string(text) + "\n"
}

func (d dataSummary) junitCase(table tablediff.TableOutcome, namer fault.Namer) junitCase {
	test := junitCase{Name: table.Name()}
	if table.Error != nil {
		test.Error = &junitProblem{Type: string(table.Error.State), Message: table.Error.Error()}
		return test
	}
	problem, r := &junitProblem{Type: string(table.Status()), Message: d.status(table.Status())}, table.Result
	if r != nil {
		problem.Message, problem.Text = tableSummary{r}.verdict().Sentence, TableText(r, report.Style{Namer: namer}, "")
	}
	switch {
	case r == nil || !r.WithinMaxDiff():
		test.Failure = problem
	case !r.Complete():
		problem.Type, test.Error = string(tablediff.TableIncomplete), problem
	default:
		test.Output = problem.Text
	}
	return test
}
