import type { PackageKey } from "@glacis/domain/packages/ecosystem"
import { compileLookalikes } from "@glacis/domain/packages/registry/typosquat"
import { npmHighImpact, npmTopDownloads } from "npm-high-impact"

const words = (text: string): ReadonlyArray<string> => text.trim().split(/\s+/)

/** Well-known PyPI projects, chosen by a model; PyPI publishes no ranking. */
const pypiTargets = words(`
  requests urllib3 boto3 botocore setuptools certifi charset-normalizer typing-extensions python-dateutil packaging
  numpy pandas scipy matplotlib scikit-learn seaborn pillow opencv-python tensorflow torch torchvision keras
  transformers huggingface-hub tokenizers datasets openai anthropic langchain tiktoken ultralytics xgboost lightgbm
  django djangorestframework flask fastapi starlette uvicorn gunicorn werkzeug jinja2 markupsafe aiohttp httpx tornado
  websockets websocket-client pydantic sqlalchemy alembic psycopg2 psycopg2-binary pymongo pymysql redis celery
  cryptography pycryptodome pyopenssl paramiko bcrypt pyjwt oauthlib pyyaml jsonschema simplejson protobuf grpcio
  beautifulsoup4 selenium playwright scrapy openpyxl pyarrow pyspark plotly streamlit jupyter ipython notebook
  pytest pytest-cov coverage black flake8 pylint isort virtualenv poetry wheel twine pyinstaller cython
  colorama termcolor click typer tabulate python-dotenv psutil docker kubernetes ansible awscli s3transfer
  google-auth azure-identity sentry-sdk discord-py python-telegram-bot pygame pyautogui pyperclip pynput jellyfish
  pygments markdown docutils sphinx networkx sympy regex chardet filelock platformdirs importlib-metadata attrs
`)

/** Real projects that lie one letter from a name above. */
const pypiEstablished = words(`
  psycopg psycopg-binary pycryptodomex pyaml scapy pymssql grequests cchardet cattrs jinja ipytest openapi
  markdown2 torchx dataset unicorn scrypt pylink
`)

/** What lockfiles hold most often beside those, also chosen by a model. */
const pypiCommon = words(`
  six idna pytz tzdata pip zipp cffi pycparser pyparsing tomli tomlkit toml iniconfig pluggy exceptiongroup anyio sniffio
  h11 httpcore annotated-types pydantic-core pydantic-settings typing-inspection itsdangerous blinker asgiref sqlparse
  greenlet gevent mako jmespath rsa pyasn1 pyasn1-modules cachetools wrapt decorator deprecated tqdm rich mdurl
  markdown-it-py lxml soupsieve multidict yarl frozenlist aiosignal async-timeout referencing rpds-py msgpack orjson
  jsonschema-specifications more-itertools distlib nodeenv identify cfgv pre-commit mypy mypy-extensions ruff pathspec
  pycodestyle pyflakes mccabe astroid tox build mock pytest-mock pytest-asyncio pytest-xdist execnet babel tenacity
  requests-oauthlib requests-toolbelt googleapis-common-protos google-api-core dnspython email-validator pynacl
  python-multipart uvloop httptools watchfiles asyncpg kombu amqp billiard vine prompt-toolkit wcwidth traitlets pexpect
  ptyprocess joblib threadpoolctl cycler kiwisolver fonttools contourpy fsspec mpmath triton torchaudio safetensors
  jax jaxlib prometheus-client opentelemetry-api defusedxml distro keyring shellingham marshmallow whitenoise
`)

/** Typosquatting pays only for the most installed names, and each further target adds false alarms. */
const npmTargetCount = 2000

// Each is a constant of its own, so that a scan makes only those of the ecosystems that it meets.
const npmLookalikes = compileLookalikes({
  targets: npmTopDownloads.slice(0, npmTargetCount),
  established: npmHighImpact,
})
const pypiLookalikes = compileLookalikes({ targets: pypiTargets, established: pypiEstablished })
const npmNames = new Set(npmHighImpact)
const pypiNames = new Set([...pypiTargets, ...pypiEstablished, ...pypiCommon])

export const isWellKnown = ({ ecosystem, name }: PackageKey): boolean =>
  ecosystem === "npm" ? npmNames.has(name) : ecosystem === "PyPI" && pypiNames.has(name)

export const lookalikeOf = ({ ecosystem, name }: PackageKey): string | null | undefined =>
  ecosystem === "npm" ? npmLookalikes(name) : ecosystem === "PyPI" ? pypiLookalikes(name) : undefined
