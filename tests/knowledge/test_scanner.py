"""What the scanner says about code, and what it must not say."""

import random

import pytest

from codecairn.knowledge.publish.building import build
from codecairn.knowledge.redaction import redact
from codecairn.knowledge.scan.documentation import sentences_of
from support.knowledge_files import connect, sql
from support.projects import write_files


@pytest.fixture
def scan(root, tmp_path):
    """By summary, the category and detail of each fact built from these files."""

    def facts(files):
        write_files(root, files)
        with connect(root) as ask:
            build(ask.knowledge, tmp_path / "out.db", with_memos=False, prefixes={})
        rows = sql(tmp_path / "out.db", "SELECT summary, category, detail FROM facts")
        return {summary: (category, detail) for summary, category, detail in rows}

    return facts


def test_python_errors_come_with_their_conditions(scan):
    facts = scan(
        {
            "pay.py": """
            def refund(amount, order):
                if amount <= 0:
                    raise ValueError("amount must be "
                                     "positive")
                charge = order.charge()
                if charge is None:
                    raise NotPaid(order)
                elif charge.disputed:
                    raise Disputed
                if charge.settled:
                    pass
                else:
                    raise HTTPException(status_code=409, detail="not settled")
                try:
                    send(charge)
                except (OSError, Timeout) as error:
                    raise GatewayDown() from error
                try:
                    if charge.late:
                        raise Retry("caught below")
                except Retry:
                    raise
                assert charge is not None
                assert amount <= charge.total, "too much"

            def find(name):
                if name in known:
                    return known[name]
                raise Missing(name)

            def abstract():
                "if this: raise That"
                raise NotImplementedError
            """
        }
    )
    assert facts == {
        "refund raises ValueError when `amount <= 0`": (
            "assumption",
            'Message: "amount must be positive". Line 3.',
        ),
        "refund raises NotPaid when `charge is None`": (
            "behavior",
            "After `charge = order.charge()`. Line 7.",
        ),
        "refund raises Disputed when `charge.disputed` and `charge is None` does not hold": (
            "behavior",
            "Line 9.",
        ),
        "refund raises HTTPException (409) when `charge.settled` does not hold": (
            "behavior",
            'Message: "not settled". Line 13.',
        ),
        "refund raises GatewayDown when `send(charge)` fails with OSError, Timeout": (
            "behavior",
            "Line 17.",
        ),
        "refund asserts `amount <= charge.total`": ("assumption", 'Message: "too much". Line 24.'),
        "find raises Missing unless `name in known`": ("behavior", "Line 29."),
    }


def test_an_earlier_exit_from_the_same_block_is_a_condition(scan):
    code = """
        def load(app):
            if app.broken:
                if app.retried:
                    return None
                if not app.is_fatal():
                    return None
                raise Broken
        """
    assert set(scan({"a.py": code})) == {
        "load raises Broken when `app.broken` and `app.retried` does not hold and `app.is_fatal()`"
    }


def test_python_values(scan):
    facts = scan(
        {
            "settings.py": """
            import os
            from datetime import timedelta
            PORT = int(os.environ.get("PORT", "8000"))
            REGION = os.getenv("REGION") or "europe"
            DATABASE = os.environ["DATABASE_URL"]
            TOKEN_TTL = timedelta(minutes=15)

            def fetch(url, environ, timeout: float = 2.5):
                retries = 0
                environ.get("REMOTE_ADDR")
                if os.getenv("OFFLINE") or url.local:
                    os.environ["MODE"] = "local"
                for attempt in range(3):
                    client.get(url, timeout=30)
            """
        }
    )
    assert set(facts) == {
        'Setting PORT is an environment variable, default `"8000"`',
        "Setting REGION is an environment variable, with a default",
        "Setting DATABASE_URL is an environment variable",
        "Setting TOKEN_TTL is `timedelta(minutes=15)`",
        "fetch defaults `timeout` to `2.5`",
        "Setting OFFLINE is an environment variable",
        "fetch makes up to 3 attempts",
        "fetch passes `timeout` = `30` to `client.get`",
    }


def test_comments_count_only_when_they_say_more_than_the_name(scan):
    facts = scan(
        {
            "users.py": '''
            """Users
            =====

            Accounts that belong to people and never to services.
            """

            def get_user(user_id):
                """Return the user for the given user id."""

            def lock(user):
                """Ends every open session of a :class:`~app.User`. Admins are spared.

                :param user: whom
                """

            def _hidden():
                """Does something private, long and rather involved."""
            ''',
            "tests/test_users.py": "MAX_TRIES = 9\n",
            "vendor/lib.py": "MAX_TRIES = 9\n",
            "made.py": "# Code generated by a tool. DO NOT EDIT.\nMAX_TRIES = 9\n",
        }
    )
    assert facts == {
        "Role of users.py: Accounts that belong to people and never to services": ("design", ""),
        "lock: Ends every open session of a `app.User`": (
            "behavior",
            "Admins are spared. From the comment on `def lock(user)`.",
        ),
    }


def test_typescript(scan):
    facts = scan(
        {
            "take.ts": """
            const MAX_BUFFER = 64 * 1024;
            const { HOST = 'localhost' } = process.env;

            /** @deprecated Pass the scheduler in another way entirely. */
            export function take(count: number, scheduler: Scheduler): Operator;
            /**
             * Emits only the first `count` values, like {@link guide/first the first operator}.
             * @param count how many
             */
            export function take(count: number, mode?: any) {
              if (count < 0) throw new RangeError(`bad count ${count}`);
              switch (mode) {
                case 'a':
                case 'b':
                  throw new ModeError();
              }
              const delay = process.env.DELAY ?? 250;
              return operate((source, subscriber) => {
                if (source.open) {
                  seen && subscriber.error(new SequenceError('twice'));
                }
              });
            }
            """
        }
    )
    assert set(facts) == {
        "MAX_BUFFER is `64 * 1024`",
        "Setting HOST is an environment variable, default `'localhost'`",
        "take: Emits only the first `count` values, like the first operator",
        "take throws RangeError when `count < 0`",
        "take throws ModeError when `mode` is `'a'` or `'b'`",
        "Setting DELAY is an environment variable, default `250`",
        "A callback in take signals SequenceError when `source.open` and `seen`",
    }


def test_go(scan):
    facts = scan(
        {
            "go.mod": "module example.invalid/shop\n",
            "serve.go": """
            package shop

            const envPort = "PORT"

            // Listen accepts connections until the process is signalled.
            //     err := Listen("fast")
            func Listen(mode string) error {
                port := os.Getenv(envPort)
                if port == "" {
                    port = "8080"
                }
                if err := bind(port); err != nil {
                    panic(err)
                }
                switch mode {
                case "fast":
                    return ErrTooFast
                default:
                    return fmt.Errorf("unknown mode %q", mode)
                }
            }
            """,
        }
    )
    assert set(facts) == {
        "Listen accepts connections until the process is signalled",
        'Setting PORT is an environment variable, default `"8080"`',
        "Listen panics when `bind(port)` fails",
        'Listen returns ErrTooFast when `mode` is `"…"`',
        'Listen returns an error when `mode` is not `"…"`',
    }


def test_java_with_braces_on_lines_of_their_own(scan):
    facts = scan(
        {
            "Pool.java": """
            public class Pool
            {
                static final int MAX_IDLE = 8;

                public void grow(int by)
                {
                    if (by < 1)
                    {
                        throw new IllegalArgumentException("by " + by);
                    }
                    if (closed) { log(); }
                        throw new PoolFullException();
                }
            }
            """
        }
    )
    assert set(facts) == {
        "Pool.MAX_IDLE is `8`",
        "Pool.grow throws IllegalArgumentException when `by < 1`",
        "Pool.grow can throw PoolFullException",
    }


def test_rust(scan):
    facts = scan(
        {
            "src/lib.rs": """
            /// Splits on commas, keeping quoted fields whole.
            pub fn parse(text: &str) -> Result<u8, Error> {
                match text.len() {
                    0 => return Err(Error::Empty),
                    _ => Ok(1),
                }
            }

            /// Trims each field before anyone else sees it.
            fn tidy() {}

            #[cfg(test)]
            mod tests {
                #[test]
                fn works() {
                    assert!(parse("a").is_ok());
                }
            }
            """
        }
    )
    assert set(facts) == {
        "parse: Splits on commas, keeping quoted fields whole",
        "parse returns `Err(Error::Empty)` when `text.len()` matches `0`",
    }


def test_design(scan):
    facts = scan(
        {
            "core/__init__.py": '"""Rules that every payment method shares."""\n',
            "core/base.py": "class Method: ...\n",
            "cards/visa.py": "import stripe, os\nfrom core.base import Method\n"
            "class Visa(Method): ...\n",
            "docs/adr/0001-cents.md": "# 1. Keep money in cents\n\n## Status\n\nAccepted\n\n"
            "## Context\n\nFloats drift.\n\n## Decision\n\nEvery amount is an **integer**.\n",
            "docs/adr/template.md": "# Title\n\n## Decision\n\nWhat we chose.\n",
        }
    )
    assert {summary: detail for summary, (_, detail) in facts.items()} == {
        "Role of core: Rules that every payment method shares": "",
        "Other modules use core through Method": "Used by cards.",
        "Method is the base of Visa": "Defined in cards/visa.py.",
        "Code in cards depends on core, stripe": "In this repo: core. From outside it: stripe.",
        "Decision (Accepted): Keep money in cents": (
            "Every amount is an integer. Context: Floats drift."
        ),
    }


def test_random_keys_are_redacted_in_prose():
    chance = random.Random(6)
    letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
    keys = ["".join(chance.choices(each, k=40)) for each in (letters, "0123456789abcdef") * 100]
    assert [key for key in keys if key in redact(f"Use {key} on staging.")] == []


def test_a_scoped_package_in_a_comment_is_no_tag():
    comment = "Uses the handlers of @types/jquery. @param name The event."
    assert sentences_of(comment) == ["Uses the handlers of @types/jquery."]
