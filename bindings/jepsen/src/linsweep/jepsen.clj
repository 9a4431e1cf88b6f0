(ns linsweep.jepsen
  "A Jepsen checker for linearizability that runs the linsweep command."
  (:require [clojure.edn]
            [clojure.java.io :as io]
            [clojure.string :as str]
            [jepsen.checker :as checker]
            [jepsen.store :as store]
            [linsweep.jepsen.command :as command]
            [linsweep.jepsen.edn :as edn]
            [linsweep.jepsen.models :as models]))

(set! *warn-on-reflection* true)

(def ^:private command-options
  [:model :condition :nil-reads :failed-cas :device :timeout :memory :jobs :verify :tune])

(def ^:private known-options
  (into #{:algorithm :initial :keys :program :explain} command-options))

;; ---- Keys ----

(defn- client? [op]
  (not= :nemesis (:process op)))

(defn- invocations [ops]
  (filter #(and (client? %) (= :invoke (:type %))) ops))

(defn- tuple?
  "As jepsen.independent/tuple?, for an op's value."
  [op]
  (instance? clojure.lang.MapEntry (:value op)))

(defn- key-form
  "Where the ops have their keys: :tuple, :field or :none. Knossos's models ignore an op's :key."
  [model ops]
  (cond (some tuple? (invocations ops)) :tuple
        (and (models/named? model) (some (comp some? :key) (invocations ops))) :field
        :else :none))

(defn- op-without-tuple
  "Among tuples, a value such as a cas's [old new] would pass for one if it were written out."
  [ops]
  (first (filter #(and (client? %) (#{:invoke :ok} (:type %)) (not (tuple? %))) ops)))

(defn- history-keys [form ops]
  (distinct (case form
              :tuple (map (comp first :value) (invocations ops))
              :field (keep :key (filter client? ops))
              :none nil)))

(defn- read-key
  "linsweep may print a key otherwise than it was written, so keys are matched once they are read back."
  [text]
  (clojure.edn/read-string {:default tagged-literal} text))

;; ---- Results ----

(defn- without-nils [m]
  (into {} (remove (comp nil? val)) m))

(defn- undecided [message op]
  (without-nils {:valid? :unknown, :error message, :op op}))

(defn- findings
  "Each object that is not valid, with its key as EDN. The invalid ones come first."
  [ops result]
  (for [[verdict valid?] [[:invalid false] [:unknown :unknown]]
        {:keys [key event reason limit]} (verdict result)]
    (without-nils {:valid? valid?, :key key, :op (get ops event), :cause (keyword reason), :limit limit})))

(defn- page-file
  "Where a finding's page goes, or nil if the test has no store. A key's folder is jepsen.independent's."
  [test subdirectory key-text k]
  (when (and (:name test) (:start-time test))
    (let [folder (if (re-matches #"[\w:-][\w:.-]{0,99}" (str k)) k (format "key-%08x" (hash key-text)))]
      (store/path! test subdirectory (when key-text ["independent" folder]) "linsweep.html"))))

(defn- explained
  "Adds to a finding what `linsweep explain` says of it. If that fails, the finding stands."
  [finding {:keys [ops edn run page]} k]
  (let [key-text (when (:key finding) (edn k))
        page (page key-text k)
        {:keys [counterexample hints error]} (run "explain" {:key key-text, :html page})]
    (merge finding
           (without-nils {:op (get ops (:event counterexample))
                          :sentence (:sentence counterexample)
                          :counterexample (some->> (:operations counterexample) (mapv ops))
                          :hints (not-empty hints)
                          :page (when-not error (some-> page str))
                          :explain-error (:message error)}))))

(defn- by-key
  "The :results and :failures of independent/checker, which does not count an unknown key as a failure."
  [ks found key-of]
  (let [results (into (zipmap ks (repeat {:valid? true}))
                      (for [finding found] [(key-of finding) (dissoc finding :key)]))]
    {:results results
     :failures (filterv #(false? (:valid? (results %))) ks)}))

(defn- analysis
  "Turns the result of `linsweep check` into Jepsen's."
  [{:keys [ops form edn most-explained] :as context} result]
  (let [ks (history-keys form ops)
        originals (zipmap (map (comp read-key edn) ks) ks)
        key-of #(some-> (:key %) read-key originals)
        [first-few others] (split-at most-explained (findings ops result))
        found (into (mapv #(explained % context (key-of %)) first-few) others)]
    (merge
     ;; Under a condition such as :sequential, a failure belongs to no one key.
     (if (and (or (not= :none form) (empty? (invocations ops)))
              (every? #(and (:key %) (contains? originals (read-key (:key %)))) found))
       (by-key ks found key-of)
       (dissoc (first found) :key))
     (without-nils {:valid? ({"valid" true, "invalid" false} (:verdict result) :unknown)
                    :warnings (:warnings result)}))))

;; ---- Checking ----

(defn- run-check [options form ops page folder]
  (let [edn (edn/printer)
        file (io/file folder "history.edn")
        flags (cond-> (assoc (select-keys options command-options) :keys form, :format :edn)
                (contains? options :initial) (assoc :initial (edn (:initial options))))
        run #(command/run (:program options "linsweep") %1 (merge flags %2) file)
        _ (edn/write-history! file edn ops (if (= :field form) [:key :producer] [:producer]))
        {:keys [error] :as result} (run "check" {})]
    (if error
      (undecided (:message error) (some->> (:line error) dec (get ops)))
      (analysis {:ops ops, :form form, :edn edn, :run run, :page page, :most-explained (:explain options 10)}
                result))))

(defn- check-history [model options test history {:keys [subdirectory]}]
  (let [ops (into [] history)
        detects? (= :auto (:keys options :auto))
        form (if detects? (key-form model ops) (:keys options))
        stray (when (and detects? (= :tuple form)) (op-without-tuple ops))]
    (cond (models/noop? model) {:valid? true, :warnings ["the model noop accepts every history"]}
          stray (undecided "other values are tuples of jepsen.independent, but this op's is not one" stray)
          :else (command/with-temporary-folder
                  (partial run-check options form ops (partial page-file test subdirectory))))))

(defn checker
  "Stands in for checker/linearizable, and for independent/checker around it: if the values are tuples of
  jepsen.independent, each key is checked alone.

    :model      One of knossos.model's, a name such as :kv, or the path of a .cl file
    :initial    The first state of a model that is given by name or path
    :keys       :auto, :tuple, :field or :none
    :explain    How many failing keys get a sentence and a page; 10
    :program    The path of the command; \"linsweep\"
    :algorithm  Knossos's; it has no effect

  :condition, :nil-reads, :failed-cas, :device, :timeout, :memory, :jobs, :verify and :tune are the command's.

  The result has :valid?, and with keys :results and :failures. A failure has :op, :sentence, :counterexample
  and :page. A history that could not be checked is :unknown, with an :error."
  [{:keys [model] :as options}]
  (let [refuse #(throw (ex-info % {:type ::bad-option}))
        from-model (models/model-options model)]
    (when-let [unknown (seq (remove known-options (keys options)))]
      (refuse (str "linsweep has no option " (str/join ", " unknown))))
    (when (and (contains? options :initial) (not (models/named? model)))
      (refuse "a model of Knossos has its own initial value, and takes no :initial"))
    (when-not (#{:auto :tuple :field :none} (:keys options :auto))
      (refuse ":keys takes :auto, :tuple, :field or :none"))
    (reify checker/Checker
      (check [_ test history opts]
        (assoc (check-history model (merge options from-model) test history opts) :analyzer :linsweep)))))
