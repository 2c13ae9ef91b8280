whymark:
  image: buildpack-deps:bookworm-curl
  timeout: 20 minutes
  script:
    - bash .whymark/ci --report junit=whymark-junit.xml --report html=whymark-report.html
  artifacts:
    when: always
    paths:
      - whymark-report.html
    reports:
      junit: whymark-junit.xml
