"""The grammar of the language, packaged as `ruleql.grammar`."""
