; Elixir's definitions and directives are all calls, told apart by their first word.
(call target: (identifier) @_word (arguments . (alias) @name) (do_block) @body
  (#any-of? @_word "defmodule" "defprotocol")) @definition.module
((call target: (identifier) @_word) @scope (#any-of? @_word "defimpl" "quote"))

(call target: (identifier) @_word
  (arguments . [
    (identifier) @name
    (call target: (identifier) @name)
    (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "when")])
  (do_block)? @body
  (#match? @_word "^def(p|macrop?|guardp?|delegate)?$")) @definition.function
(call target: (identifier) @_word
  (arguments . [
    (call (arguments (_) @parameter))
    (binary_operator left: (call (arguments (_) @parameter)) operator: "when")])
  (#match? @_word "^def(p|macrop?|guardp?|delegate)?$"))
((binary_operator operator: "\\\\") @parameter @optional)
(call target: (identifier) @_word
  (arguments . [(call) @reference.ignore (binary_operator left: (call) @reference.ignore operator: "when")])
  (#match? @_word "^def(p|macrop?|guardp?|delegate)?$"))
((call target: (identifier) @_word) @reference.ignore
  (#match? @_word "^(def(p|macrop?|guardp?|delegate|module|protocol)?|alias|import|require|use)$"))

(unary_operator operator: "@" operand: (call target: (identifier) @_word)
  (#any-of? @_word "spec" "type" "typep" "opaque" "callback" "doc" "moduledoc")) @skip
(unary_operator operator: "@" operand: (call) @reference.ignore)

(call target: (identifier) @_word (arguments . [(alias) (dot right: (alias))] @module .)
  (#eq? @_word "alias")) @import.alias
(call target: (identifier) @_word (arguments . (_) @module (keywords (pair value: (alias) @short)))
  (#any-of? @_word "alias" "require")) @import.alias
(call target: (identifier) @_word (arguments . (dot left: (_) @module right: (tuple) @members))
  (#eq? @_word "alias")) @import.alias
(call target: (identifier) @_word (arguments . (alias) @module @all) (#eq? @_word "import")) @import
(call target: (identifier) @_word (arguments . (alias) @module .) (#eq? @_word "require")) @import
(call target: (identifier) @_word (arguments . (alias) @module) (#eq? @_word "use")) @import

(unary_operator operator: "&" operand: (binary_operator left: [
  (identifier) @name
  (call target: (dot right: (identifier) @name))] @reference.value operator: "/"))
(call target: (identifier) @name) @reference.call
(call target: (dot right: (identifier) @name) (arguments)) @reference.call
(call target: (dot left: (alias) right: (identifier) @name)) @reference.call
(call) @reference.other
(binary_operator operator: "|>" right: (identifier) @reference.call @piped)
(binary_operator operator: "|>" right: (call) @reference @piped)
(call (arguments (_) @argument))
(call (do_block) @argument)
